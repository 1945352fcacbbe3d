#include "src/run/steering.hpp"

#include <fmt/format.h>

#include "kernels/dynamics/geometry.hpp"
#include "src/input/text.hpp"
#include "topology/connectivity.hpp"

namespace cleave {

Steering::Steering(Model& model) {
  Problem& problem = model.problem;
  const auto rewire = [&](const std::string& name, std::function<double(double)>& amplitude) {
    const auto changes = channels_.emplace_back(Channel{name}).changes;
    amplitude = [changes, before = std::move(amplitude)](double time) {
      const auto later = std::ranges::upper_bound(*changes, time, {}, &Change::time);
      if (later != changes->begin()) return std::prev(later)->amplitude;
      return before ? before(time) : 1;
    };
  };
  for (std::size_t k = 0; k < problem.boundaries.size(); ++k) {
    rewire(model.boundary_names[k], problem.boundaries[k].amplitude);
    channels_[k].end = problem.boundaries[k].end;
    if (const auto on = model.settings.find(fmt::format("boundary.{}.on", k)); on != model.settings.end())
      channels_[k].groups = on->second;
  }
  for (const Support& support : problem.supports) channels_[support.boundary].has_effect |= support.value != 0;
  for (const NodalLoad& load : problem.loads) channels_[load.boundary].has_effect |= load.force != Vec3{};
  for (const PressureLoad& load : problem.pressures)
    channels_[load.boundary].has_effect |= load.pressure != decltype(load.pressure){};
  find_ties(problem);

  for (std::size_t k = 0; k < problem.obstacles.size(); ++k) {
    Obstacle& obstacle = problem.obstacles[k];
    rewire(model.obstacle_names[k], obstacle.amplitude);
    channels_.back().has_effect = obstacle.mass == 0 && obstacle.velocity != Vec3{};
  }
}

std::size_t Steering::find(const std::string& name) const {
  const auto found = std::ranges::find(channels_, name, &Channel::name);
  if (found == channels_.end()) return find_by_group(name);
  if (found->tied_to) {
    throw InputError({}, name,
                     fmt::format("it drives a node that {} drives too, so they must keep one amplitude",
                                 in_quotes(channels_[*found->tied_to].name)),
                     "Make them one [[boundary]], or leave that node's facet out of one with where");
  }
  return found - channels_.begin();
}

void Steering::set(std::size_t place, double time, double amplitude) {
  channels_[place].changes->push_back({time, amplitude});
}

/// A boundary on several groups does not take their names, since its one amplitude is for them all.
std::size_t Steering::find_by_group(const std::string& group) const {
  const auto is_on_group = [&](const Channel& channel) {
    return channel.groups.find('"' + group + '"') != std::string::npos;
  };
  for (const Channel& channel : channels_) {
    if (!is_on_group(channel) || !channel.has_effect) continue;
    throw InputError(
        {}, "",
        fmt::format("{} is a group of {}, and not a boundary's name", in_quotes(group), in_quotes(channel.name)),
        "Use that name, or give the group a [[boundary]] of its own");
  }
  if (const auto idle = std::ranges::find_if(channels_, is_on_group); idle != channels_.end())
    return idle - channels_.begin();
  std::vector<std::string> names(channels_.size());
  std::ranges::transform(channels_, names.begin(), &Channel::name);
  throw InputError({}, "", fmt::format("no boundary or obstacle is named {}", in_quotes(group)),
                   names.empty()
                       ? "Add a [[boundary]] with a name to the case"
                       : fmt::format("{}Use {}, or give one a name", suggestion(group, names), listed(names)));
}

void Steering::find_ties(const Problem& problem) {
  std::vector<Support> supports = problem.supports;
  std::erase_if(supports, [](const Support& support) { return support.value == 0; });
  if (supports.empty()) return;
  const Labels nodes = label_nodes(problem, notched_facets(problem));
  const auto motion = [&](const Support& support) {
    return std::pair(nodes.of[place_of(problem, support.at)], support.component);
  };
  std::ranges::sort(supports, {}, motion);
  for (auto one = supports.begin(); one != supports.end(); ++one) {
    for (auto other = one + 1; other != supports.end() && motion(*other) == motion(*one); ++other) {
      const Drive& a = problem.boundaries[one->boundary];
      const Drive& b = problem.boundaries[other->boundary];
      if (one->boundary == other->boundary || a.end <= b.begin || b.end <= a.begin) continue;
      channels_[one->boundary].tied_to = other->boundary;
      channels_[other->boundary].tied_to = one->boundary;
    }
  }
}

}  // namespace cleave
