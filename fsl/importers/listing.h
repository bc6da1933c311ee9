// What a reader of one form of data set finds, before anything is decoded.

#ifndef FSL_IMPORTERS_LISTING_H_
#define FSL_IMPORTERS_LISTING_H_

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fsl/packs/pack.h"

namespace fsl {

struct ListedClass {
  std::vector<std::filesystem::path> files;
  // Where the source put the class's images; empty if it has no split.
  std::set<Split> splits;
};

struct Listing {
  // Finds or adds a class. An accented name is the same class whether or not
  // its accents are separate characters, as macOS writes them.
  ListedClass& Class(const std::string& name);

  // By name, which is the order of a pack's classes.
  std::map<std::string, ListedClass> classes;
  // Sentences for the user: what was found and what was left out.
  std::vector<std::string> notes;
};

}  // namespace fsl

#endif  // FSL_IMPORTERS_LISTING_H_
