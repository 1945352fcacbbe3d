#pragma once

#include <optional>
#include <string>

#include "kernels/statics/static_body.hpp"

namespace cleave::statics {

/// A piece of the body that its supports leave some rigid motion. Supports act along x or y, so it may slide along
/// either, and turn about one point.
class LoosePiece {
 public:
  /// `anchors` has a node that is held in x and one that is held in y, or kNone. `body` must outlive it.
  LoosePiece(const StaticBody& body, std::vector<NodeId> nodes, std::array<NodeId, 2> anchors, bool turns);

  /// "the piece around (1, 2)", or "the body".
  [[nodiscard]] std::string name() const;
  /// "slide in x and turn".
  [[nodiscard]] std::string freedoms() const;
  /// What the loads would make it do, and why, if they do not balance. With `with_contact`, what no obstacle can stop.
  [[nodiscard]] std::optional<std::string> driven_motion(const NodeField& loads, bool with_contact) const;

  /// Loads of fixed direction that pull on a piece also resist its turning, as they do a pendulum's. Only finite
  /// kinematics sees that. Such a piece has one equilibrium, and its turning is no longer free.
  [[nodiscard]] bool is_steadied_by_loads() const;
  void stop_turning() { turns_ = false; }

  /// Takes from `forces` what would only accelerate the piece, if its nodes had these masses.
  void relieve(const NodeField& u, const std::vector<double>& mass, NodeField& forces) const;
  /// Moves it back, so that on the whole it has neither slid nor turned from the start.
  void recenter(NodeField& u) const;
  /// Holds one more component for each freedom, far apart.
  void pin(std::vector<std::uint8_t>& held) const;

  bool may_rest_on_others = false;  // by contact

 private:
  [[nodiscard]] bool slides(int axis) const { return anchors_[axis] == kNone; }
  /// A field's value at the point that the piece turns about, in x and y. `field(node)` gives a Vec2.
  template <class Field>
  Vec2 at_pivot(const std::vector<double>& mass, const Field& field) const;
  template <class Field>
  Vec2 mean(const std::vector<double>& mass, const Field& field) const;
  [[nodiscard]] bool is_in_reach(const Obstacle& obstacle, int axis, double force) const;

  const StaticBody* body_;
  std::vector<NodeId> nodes_;
  std::array<NodeId, 2> anchors_;
  bool turns_;
};

std::vector<LoosePiece> find_loose_pieces(const StaticBody& body);

/// Why there can be no equilibrium, if a load drives a piece that nothing holds. `with_contact` says whether the solver
/// lets obstacles and other pieces hold one.
std::optional<std::string> unheld_load(const StaticBody& body, const std::vector<LoosePiece>& loose, bool with_contact);

}  // namespace cleave::statics
