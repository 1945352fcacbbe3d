#include "src/run/analyses/open_case.hpp"

#include "src/run/analyses/body_analysis.hpp"
#include "src/run/analyses/structure_analysis.hpp"
#include "src/run/checkpoint.hpp"

namespace cleave {

std::unique_ptr<Analysis> open_case(CaseSource source, const RunOptions& options) {
  if (options.resume) keep_first_defaults(source, options.output);
  if (source.root.find("member") != nullptr) return open_structure(std::move(source));
  return body_analysis(build_model(std::move(source)));
}

}  // namespace cleave
