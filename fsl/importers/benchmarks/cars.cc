// Stanford Cars, whose labels are in MATLAB files.

#include <matio.h>

#include <bit>
#include <cstring>
#include <memory>

#include "fsl/base/status.h"
#include "fsl/formats/bytes.h"
#include "fsl/importers/layouts/forms.h"
#include "fsl/importers/layouts/listed_files.h"

namespace fsl {
namespace {

namespace fs = std::filesystem;

using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

Variable Read(const fs::path& file, const char* name) {
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> open(
      Mat_Open(file.c_str(), MAT_ACC_RDONLY), Mat_Close);
  Variable variable(open ? Mat_VarRead(open.get(), name) : nullptr,
                    Mat_VarFree);
  if (variable && variable->rank == 2) return variable;
  throw FormatError(absl::StrCat("is no MATLAB file with ", name));
}

// Its characters are ASCII, in one byte or two.
std::string Text(const matvar_t* text) {
  Require(text != nullptr && text->class_type == MAT_C_CHAR &&
          text->data != nullptr);
  std::string bytes(static_cast<const char*>(text->data), text->nbytes);
  std::erase(bytes, '\0');
  return bytes;
}

uint64_t Whole(const matvar_t* number) {
  Require(number != nullptr && number->data != nullptr && number->nbytes <= 8);
  uint64_t bits = 0;
  std::memcpy(&bits, number->data, number->nbytes);
  return number->class_type == MAT_C_DOUBLE
             ? static_cast<uint64_t>(std::bit_cast<double>(bits))
             : bits;
}

}  // namespace

absl::StatusOr<Listing> ReadCars(const fs::path& annotations,
                                 const PictureIndex& pictures) {
  const fs::path meta = annotations.parent_path() / "cars_meta.mat";
  std::vector<std::string> names;
  FSL_RETURN_IF_ERROR(MapDownload(annotations).status());
  FSL_RETURN_IF_ERROR(MapDownload(meta).status());
  FSL_RETURN_IF_ERROR(Parse(meta, [&] {
    const Variable cells = Read(meta, "class_names");
    Require(cells->class_type == MAT_C_CELL);
    for (size_t i = 0; i < cells->dims[0] * cells->dims[1]; ++i)
      names.push_back(Text(Mat_VarGetCell(cells.get(), i)));
  }));
  ListedFiles files(pictures);
  absl::Status status;
  FSL_RETURN_IF_ERROR(Parse(annotations, [&] {
    const Variable rows = Read(annotations, "annotations");
    for (size_t i = 0; i < rows->dims[0] * rows->dims[1] && status.ok(); ++i) {
      const uint64_t label =
          Whole(Mat_VarGetStructFieldByName(rows.get(), "class", i)) - 1;
      Require(label < names.size());
      status = files.Add(absl::StrCat(annotations.string(), ": image ", i + 1),
                         "cars_train/" + Text(Mat_VarGetStructFieldByName(
                                             rows.get(), "fname", i)),
                         {names[label], {}, SplitByFours(label)});
    }
  }));
  FSL_RETURN_IF_ERROR(status);
  FSL_ASSIGN_OR_RETURN(Listing listing,
                       std::move(files).Finish("Cars' training images, by " +
                                               annotations.string()));
  listing.benchmark = "cars";
  return listing;
}

}  // namespace fsl
