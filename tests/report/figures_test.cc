#include "fsl/report/figures.h"

#include <cstdlib>

#include "tests/support/text_proto.h"
#include "tests/tracking/example.h"

namespace fsl {
namespace {

using testing::HasSubstr;

class FiguresTest : public testing::Test {
 protected:
  // The example's one finished cell, under another row label.
  absl::StatusOr<std::vector<std::filesystem::path>> Draw(
      const Figure& figure, const std::string& row = "LLC") {
    Table table = ExampleTable();
    table.mutable_row(2)->set_label(row);
    *table.add_figure() = figure;
    CellRecord cell = ExampleCell(row, "1-shot");
    cell.backbone = "Conv4";
    cell.train_id = "aa02";
    cell.eval_id = "bb03";
    WriteExample(tracker);
    EXPECT_OK(tracker.SaveTable("table1", table));
    EXPECT_OK(tracker.SaveCell(cell));
    const TableSelection selection{"table1", "small", "", {"f1"}, 1, {0}, ""};
    return DrawFigures(tracker, MeasureTable(tracker, selection).value(),
                       plotter);
  }

  std::filesystem::path folder = FreshFolder();
  Tracker tracker = Tracker::Open(folder / "fsl.db").value();
  Plotter plotter{std::getenv("GNUPLOT"), folder / "it's `here`"};
};

TEST_F(FiguresTest, SayWhatTheyShow) {
  const auto files =
      Draw(TextProto<Figure>("kind: BY_TASK name: '../a' panel { x_metric: "
                             "'consistency' x_label: 'Alike' }"))
          .value();
  ASSERT_THAT(files,
              testing::ElementsAre(plotter.folder / "table1____a_small.svg",
                                   plotter.folder / "table1____a_small.pdf"));
  for (const char* text : {">Alike<", ">Accuracy (%)<", ">LLC, 1-shot<",
                           "Measured at small scale. Data: mini.",
                           "Backbone: Conv4. Training seed 0.", "95%"}) {
    EXPECT_THAT(Content(files[0]), HasSubstr(text));
  }
}

TEST_F(FiguresTest, ALongCaptionIsBrokenIntoLines) {
  const std::string line(90, 'a');
  const Sheet sheet{.caption = line + " " + line, .panels = {"plot 1"}};
  EXPECT_THAT(SheetSvg(plotter.gnuplot, sheet).value(),
              testing::ContainsRegex(">a{90}<.*>a{90}<"));
}

TEST_F(FiguresTest, TextStaysText) {
  const std::string text = "a_b `echo x` it's \\' \"5%s\" @x $1 # é; \\";
  for (const Figure::Kind kind : {Figure::BY_COLUMN, Figure::BY_ROW}) {
    Figure figure;
    figure.set_kind(kind);
    figure.set_title("two\nlines <b>");
    figure.add_panel();
    const std::string svg = Content(Draw(figure, text).value().at(0));
    EXPECT_THAT(svg, HasSubstr(">" + text + "<"));
    EXPECT_THAT(svg, HasSubstr("two lines &lt;b"));
  }
}

TEST_F(FiguresTest, WithNothingToShowThereIsNoFile) {
  for (const char* figure :
       {"panel { only: 'MAML' }", "panel { metric: 'other' }",
        "kind: TSNE panel {}", "kind: GRAD_CAM panel {}",
        "kind: BY_EPOCH panel { metric: 'pairs/val/mdd' }"}) {
    EXPECT_THAT(Draw(TextProto<Figure>(figure)).value(), testing::IsEmpty())
        << figure;
  }
}

TEST_F(FiguresTest, AFailureLeavesTheScriptAndNoHalfPicture) {
  plotter.gnuplot = folder / "absent";
  EXPECT_THAT(Draw(TextProto<Figure>("panel {}")).status(),
              IsError(absl::StatusCode::kInternal, "table1_small.svg.gnuplot"));
  EXPECT_EQ(
      std::distance(std::filesystem::directory_iterator(plotter.folder), {}),
      1);
}

}  // namespace
}  // namespace fsl
