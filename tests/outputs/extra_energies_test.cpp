#include "outputs/csv.hpp"
#include "tests/outputs/samples.hpp"

namespace cleave {
namespace {

HistoryColumns columns_with_extra_terms() {
  return {sample_columns(), extra_energy_terms(std::vector<std::string>{"local_damping", "plastic"})};
}

HistoryRow row_with_extra_terms() {
  HistoryRow row = sample_row(0);
  row.energy.plastic = 0.25;
  row.energy.local_damping = 7;
  return row;
}

TEST(ExtraEnergies, EndEachRowSoThatNoOtherColumnMoves) {
  const std::vector rows{row_with_extra_terms()};
  const auto followed_by = [](std::string line, const char* more) { return line.insert(line.size() - 1, more); };
  const HistoryColumns plain{sample_columns()}, extended = columns_with_extra_terms();
  EXPECT_EQ(extended.header(), followed_by(plain.header(), ",plastic,local_damping"));
  EXPECT_EQ(extended.lines(rows), followed_by(plain.lines(rows), ",0.25,7"));
}

TEST(ExtraEnergies, AreReadBackOnAResumeAndCharted) {
  const ScratchFolder scratch;
  ResultFolder(scratch.path(), Mode::kNew, columns_with_extra_terms()).add_history(std::vector{row_with_extra_terms()});
  ResultFolder results(scratch.path(), Mode::kResume, columns_with_extra_terms());
  const Energy energy = results.rewind(0, 1).at(0).energy;
  EXPECT_EQ(energy.plastic, 0.25);
  EXPECT_EQ(energy.local_damping, 7);
  results.finish({}, {}, {});
  EXPECT_THAT(texts_between(file_text(scratch / "report.html"), R"({"name":"plastic",)", "}"),
              ElementsAre(R"("x":[0],"y":[0.25])"));
}

}  // namespace
}  // namespace cleave
