#include <fmt/format.h>

#include "outputs/pictures.hpp"
#include "outputs/readable.hpp"
#include "outputs/report/html.hpp"
#include "outputs/report/report.hpp"
#include "src/results/structures/result_files.hpp"
#include "src/solvers/structures/solved_line.hpp"
#include "structure_report_assets.hpp"
#include "topology/core/random.hpp"

namespace cleave::structures {
namespace {

/// More would make the page slow to load and to turn.
constexpr std::int64_t kMostDrawn = 40'000;
constexpr std::size_t kMostRows = 50;

/// What the page draws, as flat lists of numbers.
class Drawing {
 public:
  Drawing(const StructureModel& model, const Results& results)
      : structure_(model.structure),
        results_(results),
        stride_(1 + (model.member_count() - 1) / kMostDrawn),
        node_to_vertex_(structure_.points.size(), kNone) {
    const auto beam_pieces = static_cast<int>(std::clamp<std::int64_t>(kMostDrawn / model.member_count(), 1, 12));
    for (std::int32_t k = 0; k < structure_.line_count(); ++k) {
      const Line& line = structure_.lines[k];
      if (is_drawn(k))
        add_line(k, structure_.kind(line) == MemberKind::kBeam || line.middle != kNone ? beam_pieces : 1);
    }
    for (std::int32_t k = 0; k < std::ssize(structure_.triangles); ++k) {
      if (is_drawn(k)) add_triangle(results.equilibrium.patches[k]);
    }
    for (NodeId node = 0; node < structure_.node_count(); ++node) {
      if (structure_.held[node] != 0 && node_to_vertex_[node] != kNone) supports_.push_back(node_to_vertex_[node]);
    }
  }

  [[nodiscard]] std::string json() const {
    const auto list = [](const std::vector<double>& numbers) { return json_list(numbers, plot_number); };
    return fmt::format("\"stride\":{},\"vertices\":{},\n\"segments\":{},\n\"triangles\":{},\n\"supports\":{}", stride_,
                       list(vertices_), list(segments_), list(triangles_), list(supports_));
  }

 private:
  /// Scattered, since a plain stride would pick the same few rows of a grid.
  [[nodiscard]] bool is_drawn(std::int32_t item) const { return scramble(item) % stride_ == 0; }

  double add_vertex(Vec3 point, Vec3 displacement) {
    const Vec3 place = point - structure_.points[0];
    vertices_.insert(vertices_.end(), {place.x, place.y, place.z, displacement.x, displacement.y, displacement.z});
    return vertex_count_++;
  }

  double vertex_of(NodeId node) {
    double& vertex = node_to_vertex_[node];
    if (vertex == kNone) vertex = add_vertex(structure_.points[node], results_.equilibrium.displacements[node].linear);
    return vertex;
  }

  void add_line(std::int32_t index, int pieces) {
    const Line& line = structure_.lines[index];
    const SolvedLine solved(structure_, results_.equilibrium.displacements, index);
    double from = vertex_of(line.ends[0]);
    for (int piece = 1; piece <= pieces; ++piece) {
      const double s = static_cast<double>(piece) / pieces;
      const double to = piece == pieces ? vertex_of(line.ends[1])
                                        : add_vertex(structure_.points[line.ends[0]] + s * structure_.span(line),
                                                     solved.displacement_at(s).linear);
      // Each piece shows the more of what its two ends carry, so that the key spans the true range.
      std::array<double, 4> shown{};
      for (const Six& at : {solved.forces_at((piece - 1.0) / pieces), solved.forces_at(s)}) {
        const std::array here{at[0], std::hypot(at[1], at[2]), std::hypot(at[4], at[5]), at[3]};
        for (int k = 0; k < 4; ++k) shown[k] = std::abs(here[k]) > std::abs(shown[k]) ? here[k] : shown[k];
      }
      segments_.insert(segments_.end(),
                       {from, to, results_.is_slack[index] ? 1.0 : 0.0, shown[0], shown[1], shown[2], shown[3]});
      from = to;
    }
  }

  void add_triangle(const Patch& patch) {
    for (const NodeId node : patch.corners) triangles_.push_back(vertex_of(node));
    for (const double stress : principal_stresses(patch_state(patch, results_.equilibrium.displacements)))
      triangles_.push_back(stress);
  }

  const Structure& structure_;
  const Results& results_;
  std::uint64_t stride_;
  std::vector<double> node_to_vertex_;
  double vertex_count_ = 0;
  std::vector<double> vertices_;   // place and displacement
  std::vector<double> segments_;   // two vertices, slack, axial force, shear, moment and torsion
  std::vector<double> triangles_;  // three vertices and two stresses
  std::vector<double> supports_;
};

std::string page_data(const StructureModel& model, const Results& results) {
  const std::vector<Residual> history = thinned(results.equilibrium.history, 600);
  return fmt::format("{{\"large\":{},\"formFound\":{},\"palette\":{},\n\"iterations\":{},\n\"residuals\":{},\n{}}}",
                     model.structure.large_displacements, results.equilibrium.film_error > 0,
                     json_list(kStressColors, [](const Rgb& color) { return json_list(color, plot_number); }),
                     json_list(history, [](Residual row) { return std::to_string(row.iteration); }),
                     json_list(history, [](Residual row) { return plot_number(row.fraction); }),
                     Drawing(model, results).json());
}

/// `headings` has three or six words.
template <class Named>
std::string named_table(const char* title, const std::vector<const char*>& headings, const std::vector<Named>& named,
                        const std::vector<Six>& values) {
  if (named.empty()) return "";
  std::string html = fmt::format("<section><h2>{}</h2><table><tr><th>Name</th>", title);
  for (const char* heading : headings) html += fmt::format("<td>{}</td>", heading);
  for (std::size_t row = 0; row < std::min(named.size(), kMostRows); ++row) {
    html += fmt::format("</tr><tr><th>{}</th>", html_text(named[row].name));
    for (int k = 0; k < std::ssize(headings); ++k) {
      const double value = values[row][k];
      const double noise = 1e-9 * norm(k < 3 ? values[row].linear : values[row].angular);
      html += fmt::format("<td>{:.5g}</td>", std::abs(value) <= noise ? 0 : value);
    }
  }
  return fmt::format("{}</tr></table>{}</section>", html,
                     named.size() > kMostRows ? R"(<p class="note">The rest are in summary.json.</p>)" : "");
}

std::string tables_html(const StructureModel& model, const Results& results) {
  std::vector forces{"Force x", "Force y", "Force z", "Moment x", "Moment y", "Moment z"};
  std::vector motions{"Along x", "Along y", "Along z", "About x", "About y", "About z"};
  if (model.count(MemberKind::kBeam) == 0) {
    forces.resize(3);
    motions.resize(3);
  }
  return named_table("Reactions and loads", forces, model.boundaries, results.boundaries) +
         named_table("Displacements of the probes", motions, model.probes, results.probes);
}

std::string facts_html(const StructureModel& model, const Results& results, const Summary& summary) {
  std::string html = fact_html("Members", readable_count(summary.elements)) +
                     fact_html("Unknowns", readable_count(model.unknowns())) +
                     fact_html("Largest displacement", fmt::format("{:.4g}", results.largest_displacement())) +
                     fact_html("Reactions less loads", fmt::format("{:.1e}", results.imbalance));
  if (model.count(MemberKind::kCable) > 0) html += fact_html("Slack cables", readable_count(results.slack_cables));
  if (const double error = results.equilibrium.film_error; error > 0)
    html += fact_html("Stress off prestress", fmt::format("{:.2g}%", 100 * error));
  return html;
}

}  // namespace

std::string report_page(const StructureModel& model, const Results& results, const Summary& summary) {
  const std::string solver =
      fact_html("Solver", results.equilibrium.solver) + fact_html("Iterations", readable_count(summary.iterations)) +
      fact_html("Residual", fmt::format("{:.1e}", results.residual())) + fact_html("Device", summary.device) +
      fact_html("Solving", readable_duration(summary.seconds.stepping)) +
      fact_html("Total", readable_duration(summary.seconds.total));
  const std::string sections =
      fill_in(report_assets::kPage, {{"tables", tables_html(model, results)}, {"solver", solver}});
  return framed_page(
      summary, {facts_html(model, results, summary), sections, page_data(model, results), report_assets::kScript});
}

}  // namespace cleave::structures
