#include "src/cli/console.hpp"
#include "src/cli/request.hpp"
#include "src/cli/run_plan.hpp"
#include "src/run/analyses/open_case.hpp"

namespace cleave::cli {
namespace {

/// A case whose mesh this machine cannot even hold. A larger one may run it.
class UnreadCase final : public Analysis {
 public:
  UnreadCase(std::string name, std::string shortage) : name_(std::move(name)), shortage_(std::move(shortage)) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::string title() const override { return name_; }
  [[nodiscard]] Plan plan(const Target& /*target*/) const override {
    return {.shortage = shortage_ + " The rest of the case has not been checked."};
  }
  [[nodiscard]] std::string fingerprint() const override { return ""; }
  [[nodiscard]] Outcome run(const RunOptions& /*options*/) override { throw RunError(shortage_, ""); }

 private:
  std::string name_, shortage_;
};

std::unique_ptr<Analysis> open_if_it_fits(CaseSource source) {
  const std::string name = source.name;
  try {
    return open_case(std::move(source));
  } catch (const MeshTooLarge& error) {
    return std::make_unique<UnreadCase>(name, error.what());
  } catch (const std::bad_alloc&) {
    return std::make_unique<UnreadCase>(
        name, "the memory ran out while the case was read. Use a coarser mesh, or a machine with more memory.");
  }
}

}  // namespace

ExitStatus execute(const CheckRequest& request) {
  const Target target = claim_target(request.target);
  const auto analysis = open_if_it_fits(load_case_source(request.case_name, request.overrides));
  const Plan plan = analysis->plan(target);
  if (request.json) {
    print_json(plan_json(*analysis, plan, target));
  } else {
    print_answer(describe_plan(*analysis, plan, target));
  }
  for (const std::string& warning : plan.all_warnings(target)) warn(warning);
  return kDone;
}

}  // namespace cleave::cli
