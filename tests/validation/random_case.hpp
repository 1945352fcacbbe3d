#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "tests/support/draws.hpp"

namespace cleave {

/// The text of a small plane case that draws on every table, in one of several systems of units. Its loads are near
/// its strength, so most crack. No statement draws twice, since compilers differ in the order of a call's arguments.
class RandomCase {
 public:
  explicit RandomCase(std::uint64_t seed)
      : draws_(seed),
        cell_(draws_.one_of({1e-4, 1.0, 5.0})),
        young_(draws_.one_of({1.0, 3e4, 2e11})),
        density_(draws_.one_of({1.0, 2.5e-9, 7800.0})),
        strain_(log_between(5e-4, 1e-2)),
        is_finite_(chance(0.8)),
        is_free_(chance(0.4)),
        is_heated_(chance(0.12)),
        end_(draws_.between(10, 60) * cell_ / wave_speed()) {
    line("seed = {}", seed);
    add_mesh();
    add_model();
    add_materials();
    add_laws();
    if (is_rectangle_ && chance(0.3)) add_notch();
    if (!is_free_) add_boundaries();
    if (!is_free_ && chance(0.35)) add_obstacle();
    if (is_heated_) add_heat();
    if (is_free_ || chance(0.5)) add_initial();
    if (chance(0.2)) line("[[probe]]\nat = [{}, {}]", center_.x + 0.8 * half_.x, center_.y);
    line("[time]\nend = {}\ncheck_every = {}", end_, draws_.one_of({1, 1, 1, 3, 10}));
    line("[output]\nframes = 0\nhistory = {}", draws_.one_of({7, 60}));
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Nothing outside acts on it.
  [[nodiscard]] bool is_free() const { return is_free_; }

 private:
  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...) + '\n';
  }
  bool chance(double share) { return draws_.between(0, 1) < share; }
  double log_between(double low, double high) { return low * std::pow(high / low, draws_.between(0, 1)); }
  double signed_size(double size) { return size * draws_.between(-2.5, 2.5); }
  [[nodiscard]] double wave_speed() const { return std::sqrt(young_ / density_); }
  [[nodiscard]] double strength() const { return strain_ * young_; }
  [[nodiscard]] double speed() const { return strain_ * wave_speed(); }

  void add_mesh() {
    line("[mesh]\norder = {}", draws_.one_of({1, 2}));
    const int kind = draws_.one_of({0, 0, 0, 1, 2});
    const int across = draws_.one_of({2, 3, 4, 6}), up = draws_.one_of({2, 4});
    const double aspect = draws_.one_of({1.0, 1.0, 0.5, 2.0});
    is_rectangle_ = kind == 0;
    half_ = is_rectangle_ ? 0.5 * cell_ * Vec2{aspect * across, 1.0 * up} : 2 * cell_ * Vec2{1, 1};
    center_ = is_rectangle_ ? half_ : Vec2{0, 0};
    if (kind == 0)
      line("generate = 'rectangle'\nsize = [{}, {}]\ncells = [{}, {}]", 2 * half_.x, 2 * half_.y, across, up);
    if (kind == 1) line("generate = 'disc'\nradius = {}\nelement_size = {}", half_.x, 0.8 * cell_);
    if (kind == 2) line("generate = 'ring'\nradii = [{}, {}]\ncells = [{}, 1]", 0.7 * half_.x, half_.x, 8 + 2 * across);
    if (chance(0.5)) line("jitter = {}\nseed = 3", draws_.between(0, 0.3));
    if (across * up == 4 && is_rectangle_ && chance(0.5)) line("refine = 1");
  }

  void add_model() {
    line("[model]\nkinematics = '{}'", is_finite_ ? "finite" : "small");
    line("plane = '{}'", draws_.one_of({"strain", "stress"}));
    thickness_ = cell_ * draws_.one_of({0.1, 10.0});
    line("thickness = {}", thickness_);
    const bool touches_all = chance(is_finite_ ? 0.6 : 0.2);
    line("contact = '{}'", touches_all ? "all" : "crack_faces");
    if (!is_free_ && chance(0.25)) line("damping = {}", log_between(0.1, 10) / end_);
    if (!is_free_ && chance(0.25)) line("gravity = [0, {}]", signed_size(speed() / end_));
    if (touches_all && chance(0.3)) line("[[contact]]\nfriction = {}", draws_.between(0, 1));
  }

  void add_materials() {
    for (int entry = 0, entries = draws_.one_of({1, 1, 2}); entry < entries; ++entry) {
      line("[[material]]\nyoung = {}", young_ * (entry == 0 ? 1 : log_between(0.5, 5)));
      line("density = {}", density_ * (entry == 0 ? 1 : log_between(0.3, 20)));
      line("poisson = {}", draws_.one_of({-0.4, 0.0, 0.2, 0.3, 0.3, 0.45, 0.49}));
      if (entry > 0) line("where = 'x > {}'", center_.x);
      if (!is_heated_) continue;
      line("conductivity = {}\nheat_capacity = 1\nexpansion = {}", density_ * cell_ * cell_, strain_ / 50);
    }
  }

  void add_laws() {
    for (int entry = 0, entries = draws_.one_of({1, 1, 1, 2}); entry < entries; ++entry) {
      const double energy = 0.5 * strength() * cell_ * log_between(1e-3, 0.3);
      line("[[cohesive]]\nstrength = {}\nfracture_energy = {}", strength(), energy);
      if (entry > 0) line("where = 'y > {}'", center_.y);
      if (chance(0.5)) line("shear_strength = {}", strength() * log_between(0.3, 6));
      if (chance(0.5)) line("friction = {}", draws_.between(0, 1));
      const int variety = draws_.one_of({0, 1, 2});
      if (variety == 1) line("scatter = {}", draws_.between(0, 0.6));
      if (variety == 2) line("weibull_modulus = {}\nweibull_length = {}", draws_.one_of({2, 5, 20}), cell_);
      if (chance(0.6)) continue;
      line("law = 'ppr'\nalpha = {}", draws_.one_of({1.0, 1.5, 2.0, 5.0}));
      line("beta = {}", draws_.one_of({1.0, 1.5, 2.0, 5.0}));
      if (chance(0.5)) line("shear_fracture_energy = {}", energy * log_between(0.3, 5));
    }
  }

  void add_notch() {
    line("[[notch]]\nwhere = 'abs(y - {}) < {} and x < {}'", center_.y, 0.01 * cell_, center_.x);
    if (chance(0.5)) line("contact = true\nfriction = {}", draws_.between(0, 0.8));
  }

  void add_amplitude() {
    const int kind = draws_.one_of({0, 1, 2});
    if (kind == 1) line("amplitude = [[0, 0], [{}, 1]]", end_ * draws_.between(0.05, 1));
    if (kind == 2) line("amplitude = 'sin(t * {})'", draws_.between(2, 20) / end_);
  }

  void add_boundaries() {
    const bool is_held = chance(0.7), is_fixed = is_held && chance(0.67);
    if (is_held) {
      line("[[boundary]]\nwhere = 'ny < -0.8 and y < {}'", center_.y - 0.7 * half_.y);
      line("{}", is_fixed ? "fixed = true" : "displacement_y = 0");
      if (chance(0.2)) line("during = [0, {}]", end_ * draws_.between(0.2, 0.9));
    }
    line("[[boundary]]\nwhere = 'ny > 0.8 and y > {}'", center_.y + 0.7 * half_.y);
    const int kind = draws_.one_of({0, 1, 2, 3, 4, 5});
    if (kind == 0 || kind == 1) line("velocity_y = {}", signed_size(0.5 * speed()));
    if (kind == 1) line("velocity_x = {}", signed_size(speed()));
    if (kind == 2) line("displacement_y = {}\namplitude = [[0, 0], [{}, 1]]", signed_size(8 * strain_ * half_.y), end_);
    if (kind == 3) line("pressure = {}", signed_size(0.5 * strength()));
    if (kind == 4) line("traction = [{0}, {0}]", signed_size(0.4 * strength()));
    if (kind == 5) line("force = [0, {}]", signed_size(0.2 * strength() * cell_ * thickness_));
    if (kind != 2) add_amplitude();
    // A force drives a broken body ever faster, so it lets go in time.
    if (kind >= 3) line("during = [0, {}]", std::min(end_, draws_.between(3, 10) * cell_ / wave_speed()));
    if (is_fixed && chance(0.3)) line("[static]");
  }

  void add_obstacle() {
    const double left = center_.x - half_.x;
    line("[[obstacle]]\nfriction = {}", draws_.one_of({0.0, 0.3, 1.0}));
    if (chance(0.5)) {
      line("shape = 'wall'\npoint = [{}, 0]\nnormal = [1, 0]", left);
    } else {
      line("shape = 'circle'\ncenter = [{}, {}]\nradius = {}", left - 3 * cell_, center_.y, 3 * cell_);
    }
    line("velocity = [{}, 0]", speed() * draws_.between(0, 1.5));
    if (chance(0.4)) line("mass = {}", density_ * thickness_ * cell_ * cell_ * log_between(200, 2000));
  }

  void add_heat() {
    line("[heat]\ninitial = 100\nend = {}\nstep = 0.1", draws_.between(0.5, 3));
    line("[[boundary]]\nwhere = 'nx > 0.5'\ntemperature = {}", draws_.between(0, 200));
  }

  /// A spin, a swelling, a shear and a drift, any of which may be absent.
  void add_initial() {
    const double size = norm(half_);
    const double spin = is_finite_ && chance(0.5) ? signed_size(std::sqrt(strain_) * wave_speed() / size) : 0;
    const double swelling = spin == 0 || chance(0.5) ? signed_size(2 * speed() / size) : 0;
    const double shear = chance(0.4) ? signed_size(2 * speed() / size) : 0;
    const double drift = chance(0.3) ? signed_size(speed()) : 0;
    // A support or an obstacle would meet a spin far faster than the strength needs.
    const double turn = is_free_ ? spin : std::sqrt(strain_) * spin;
    line("[initial]\nvelocity = ['{0} + {1} * (x - {3}) + {2} * (y - {4})', '{1} * (y - {4}) + {5} * (x - {3})']",
         drift, swelling, shear - turn, center_.x, center_.y, turn);
    if (is_free_ && chance(0.2)) line("displacement = ['{} * x', 0]", signed_size(0.5 * strain_));
  }

  Draws draws_;
  double cell_, young_, density_;
  double strain_;  // at the strength
  bool is_finite_, is_free_, is_heated_;
  double end_;
  double thickness_ = 1;
  Vec2 center_{}, half_{};
  bool is_rectangle_ = false;
  std::string text_;
};

}  // namespace cleave
