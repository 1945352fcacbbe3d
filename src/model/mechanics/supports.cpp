#include "src/model/mechanics/supports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "src/input/expression.hpp"
#include "src/input/text.hpp"
#include "src/model/amplitude.hpp"

namespace cleave {
namespace {

/// Two formulas for one value may differ by this share of it.
constexpr double kRoundOff = 1e-12;
constexpr std::array<std::array<const char*, 3>, 2> kKeys{
    {{"velocity_x", "velocity_y", "velocity_z"}, {"displacement_x", "displacement_y", "displacement_z"}}};

const char* key_of(const Support& support) { return kKeys[support.is_displacement ? 1 : 0][support.component]; }

/// The key that gave a support.
Entry source_of(const Entry& table, const Support& support) {
  return *table.find(table.has(key_of(support)) ? key_of(support) : "fixed");
}

void add_supports(Problem& problem, const BoundaryPart& part, Support support, const Expression* value) {
  const std::size_t first = problem.supports.size();
  double largest = 0;
  for (const auto& site : part.sites) {
    if (value != nullptr) support.value = value->at(sample_at(position_of(problem, site[0])));
    largest = larger(largest, std::abs(support.value));
    for (const ElementNode at : site) {
      support.at = at;
      problem.supports.push_back(support);
    }
  }
  // So that sin(pi * x) at x = 1 agrees with a fixed edge there.
  for (std::size_t k = first; k < problem.supports.size(); ++k) {
    if (std::abs(problem.supports[k].value) <= kRoundOff * largest) problem.supports[k].value = 0;
  }
}

class Reconciler {
 public:
  explicit Reconciler(Draft& draft) : draft_(&draft), tables_(draft.root.tables("boundary")) {
    for (const Entry& table : tables_) amplitudes_.push_back(amplitude_signature(table));
  }

  /// Of the supports on one component of one node, in the order of the case. Two that agree with a third agree with
  /// each other, so one comparison each is enough in each stage.
  void reconcile_all(std::span<Support*> supports) const {
    const Support* first_at_rest = nullptr;
    for (Support* support : supports) {
      if (!static_place(*support)) continue;
      if (first_at_rest == nullptr) first_at_rest = support;
      reconcile(*first_at_rest, *support);
    }
    if (!draft_->model.stages.time) return;
    const auto is_static_only = [&](const Support* support) { return drive_of(*support).end == 0; };
    supports = supports.first(supports.size() - std::ranges::remove_if(supports, is_static_only).size());
    std::ranges::stable_sort(supports, {}, [&](const Support* support) { return drive_of(*support).begin; });
    while (!supports.empty()) supports = supports.subspan(reconcile_overlapping(supports));
  }

  /// Takes the first of these, which are sorted by their beginnings, and all that follow it without a pause. Returns
  /// their number.
  [[nodiscard]] std::size_t reconcile_overlapping(std::span<Support*> supports) const {
    Support* longest = supports[0];
    const Support* earliest = supports[0];  // in the case
    std::size_t count = 0;
    for (; count < supports.size() && (count == 0 || drive_of(*supports[count]).begin < drive_of(*longest).end);
         ++count) {
      Support* const next = supports[count];
      reconcile(*std::min(longest, next), *std::max(longest, next));
      if (drive_of(*next).end > drive_of(*longest).end) longest = next;
      if (next < earliest) earliest = next;
    }
    for (Support* support : supports.first(count)) support->value = earliest->value;
    return count;
  }

  void reconcile(const Support& earlier, Support& later) const {
    const Drive& a = drive_of(earlier);
    const Drive& b = drive_of(later);
    const bool meet_in_time = draft_->model.stages.time && a.end > b.begin && b.end > a.begin;
    if (earlier.value == 0 && later.value == 0 && earlier.is_displacement == later.is_displacement) return;
    const bool agree_in_time = !meet_in_time || (earlier.value == 0 && later.value == 0);
    if (agree_in_time && agree_at_rest(earlier, later)) return;
    const bool same_amplitude = amplitudes_[earlier.boundary] == amplitudes_[later.boundary];
    if (earlier.is_displacement == later.is_displacement && same_amplitude &&
        std::abs(earlier.value - later.value) <= kRoundOff * std::abs(earlier.value)) {
      later.value = earlier.value;
      return;
    }
    const std::string place = draft_->place(position_of(draft_->problem, later.at));
    source_of(tables_[later.boundary], later)
        .refuse(
            fmt::format("conflicting supports on the node at {}: {} sets {} = {:g}, and {} sets {} = {:g}{}", place,
                        title(earlier), key_of(earlier), earlier.value, title(later), key_of(later), later.value,
                        same_amplitude ? "" : " with another amplitude"),
            "Make them agree there, leave that node's facet out of one with where, or part them in time with during");
  }

  void warn_of_jumps() const {
    double largest = 0;
    for (const Vec3 displacement : draft_->initial_displacement) largest = larger(largest, norm(displacement));
    std::vector<bool> is_warned(tables_.size());
    for (const Support& support : draft_->problem.supports) {
      const Drive& drive = drive_of(support);
      if (!support.is_displacement || drive.begin > 0 || is_warned[support.boundary]) continue;
      const double held = support.value * amplitude_at(drive, 0);
      const double initial = draft_->displacement_of(support.at)[support.component];
      if (std::abs(held - initial) <= 1e-9 * larger(largest, std::abs(support.value))) continue;
      is_warned[support.boundary] = true;
      const std::string place = draft_->place(position_of(draft_->problem, support.at));
      const std::string cure =
          initial == 0
              ? "Ramp it up with an amplitude, or give [initial] a displacement that matches"
              : fmt::format("To hold the nodes where [initial] puts them, use {} = 0", kKeys[0][support.component]);
      draft_->warn(source_of(tables_[support.boundary], support),
                   fmt::format("at {} it overrules an initial displacement of {:g} with {:g}, which strains the "
                               "elements there at once. {}",
                               place, initial, held, cure));
    }
  }

 private:
  [[nodiscard]] const Drive& drive_of(const Support& support) const {
    return draft_->problem.boundaries[support.boundary];
  }

  /// Where it holds its node in the static stage, if it does.
  [[nodiscard]] std::optional<double> static_place(const Support& support) const {
    const auto amplitude = draft_->model.static_conditions.amplitudes[support.boundary];
    if (!amplitude) return std::nullopt;
    return support.is_displacement ? *amplitude * support.value
                                   : draft_->displacement_of(support.at)[support.component];
  }

  [[nodiscard]] bool agree_at_rest(const Support& a, const Support& b) const {
    const auto first = static_place(a);
    const auto second = static_place(b);
    return !first || !second || std::abs(*first - *second) <= kRoundOff * std::abs(*first);
  }

  [[nodiscard]] std::string title(const Support& support) const {
    return fmt::format("\"{}\"", draft_->model.boundary_names[support.boundary]);
  }

  Draft* draft_;
  std::vector<Entry> tables_;
  std::vector<std::string> amplitudes_;
};

}  // namespace

bool read_supports(Draft& draft, const Entry& table, const BoundaryPart& part, int boundary) {
  const bool is_fixed = table.has("fixed") && table.find("fixed")->flag();
  bool has_support = table.has("fixed");
  for (int component = 0; component < draft.dimension(); ++component) {
    const std::string_view key = table.one_of({kKeys[1][component], kKeys[0][component]});
    const Support support{.boundary = boundary, .component = component, .is_displacement = key != kKeys[0][component]};
    if (key.empty()) {
      if (is_fixed) add_supports(draft.problem, part, support, nullptr);
      continue;
    }
    const Entry entry = *table.find(key);
    if (is_fixed) {
      std::vector<std::string> others;
      for (int other = 0; other < draft.dimension(); ++other) {
        if (other != component) others.push_back(fmt::format("{} = 0", kKeys[1][other]));
      }
      entry.refuse(
          fmt::format("it conflicts with fixed = true, which holds {} components", others.size() > 1 ? "all" : "both"),
          "Replace fixed with " + listed(others, "and"));
    }
    const Expression value(entry, Variables::kPosition);
    add_supports(draft.problem, part, support, &value);
    has_support = true;
  }
  return has_support;
}

void reconcile_supports(Draft& draft) {
  std::vector<Support*> supports;
  supports.reserve(draft.problem.supports.size());
  for (Support& support : draft.problem.supports) supports.push_back(&support);
  const auto freedom = [&](const Support* support) {
    return std::pair(draft.node_of(support->at), support->component);
  };
  std::ranges::stable_sort(supports, {}, freedom);

  const Reconciler reconciler(draft);
  for (auto first = supports.begin(); first != supports.end();) {
    const auto last = std::ranges::upper_bound(first, supports.end(), freedom(*first), {}, freedom);
    reconciler.reconcile_all({std::exchange(first, last), last});
  }
  // With [static] the jumps are known only once it has run.
  if (draft.model.stages.time && !draft.model.stages.statics) reconciler.warn_of_jumps();
}

}  // namespace cleave
