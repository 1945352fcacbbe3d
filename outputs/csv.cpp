#include "outputs/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <tuple>

#include "outputs/crack_catalog.hpp"
#include "outputs/file_names.hpp"
#include "outputs/solid_cracks.hpp"
#include "outputs/text_fields.hpp"
#include "topology/core/parallel.hpp"

namespace cleave {
namespace {

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

void add_cell(std::string& text, std::int64_t count) { fmt::format_to(std::back_inserter(text), "{},", count); }

void add_cell(std::string& text, double value) {
  fmt::format_to(std::back_inserter(text), "{},", std::isnan(value) ? kNoNumber : value);  // never "-nan"
}

template <class... Numbers>
void add_cells(std::string& text, Numbers... numbers) {
  (add_cell(text, numbers), ...);
}

void end_row(std::string& text) { text.back() = '\n'; }

void add_crack_row(std::string& text, const Crack& crack) {
  const auto [start, end] = crack.ends;
  const Vec2 middle = 0.5 * (start + end);
  const double length = norm(end - start);
  Vec2 normal = turn_right(end - start);
  if (normal.y < 0 || (normal.y == 0 && normal.x < 0)) normal = -normal;
  add_cells(text, crack.inserted_at, crack.broken_at, middle.x, middle.y, normal.x / length + 0.0,
            normal.y / length + 0.0,  // never "-0"
            length, crack.strength, crack.energy, crack.mode, std::int64_t{is_shear(crack) ? 1 : 0});
  end_row(text);
}

void add_crack_row(std::string& text, const Crack& crack, const std::array<Vec3, 3>& corners) {
  const Vec3 middle = 1.0 / 3 * (corners[0] + corners[1] + corners[2]);
  Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double twice_area = norm(normal);
  if (std::tuple(normal.z, normal.y, normal.x) < std::tuple(0.0, 0.0, 0.0)) normal = -normal;
  add_cells(text, crack.inserted_at, crack.broken_at, middle.x, middle.y, middle.z);
  for (int axis = 0; axis < 3; ++axis) add_cell(text, normal[axis] / twice_area + 0.0);
  add_cells(text, 0.5 * twice_area, crack.strength, crack.energy, crack.mode, std::int64_t{is_shear(crack) ? 1 : 0});
  end_row(text);
}

}  // namespace

/// Spreadsheets run a cell that starts like a formula, even in quotes; an apostrophe makes it text.
std::string text_cell(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool like_formula =
      first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = like_formula || text.starts_with('\t') || text.starts_with('\r') ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string HistoryColumns::header() const {
  std::string text = "time,";
  for (const EnergyTerm& term : kEnergyTerms) text.append(term.name).append(",");
  text +=
      fmt::format("cohesive_inserted,cohesive_broken,crack_{},crack_xmin,crack_xmax,crack_ymin,crack_ymax,{}fragments,",
                  dimension == 3 ? "area" : "length", dimension == 3 ? "crack_zmin,crack_zmax," : "");
  for (const std::string& name : named) text.append(text_cell(name)).append(",");
  for (const EnergyTerm& term : energies) text.append(term.name).append(",");
  end_row(text);
  return text;
}

std::string HistoryColumns::lines(std::span<const HistoryRow> rows) const {
  std::string text;
  for (const HistoryRow& row : rows) {
    const CrackCensus& cracks = row.cracks;
    add_cell(text, row.time);
    for (const EnergyTerm& term : kEnergyTerms) add_cell(text, row.energy.*term.value);
    add_cells(text, cracks.inserted, cracks.broken, dimension == 3 ? cracks.area : cracks.length);
    for (const double bound : cracks.extent.value_or(std::array{kNoNumber, kNoNumber, kNoNumber, kNoNumber}))
      add_cell(text, bound);
    for (int k = 0; k < 2 && dimension == 3; ++k) add_cell(text, cracks.extent ? cracks.extent_z[k] : kNoNumber);
    add_cell(text, cracks.fragments);
    for (const double value : row.named) add_cell(text, value);
    for (const EnergyTerm& term : energies) add_cell(text, row.energy.*term.value);
    end_row(text);
  }
  return text;
}

std::optional<HistoryRow> HistoryColumns::parse(std::string_view line) const {
  bool whole = true;
  const auto take = [&](auto&... numbers) { whole = whole && (take_number(line, ',', numbers) && ...); };

  HistoryRow row{.named = std::vector<double>(named.size())};
  std::array<double, 4> extent{};
  std::array<double, 2> extent_z{};
  take(row.time);
  for (const EnergyTerm& term : kEnergyTerms) take(row.energy.*term.value);
  take(row.cracks.inserted, row.cracks.broken, dimension == 3 ? row.cracks.area : row.cracks.length);
  for (double& bound : extent) take(bound);
  if (dimension == 3) take(extent_z[0], extent_z[1]);
  take(row.cracks.fragments);
  for (double& value : row.named) take(value);
  for (const EnergyTerm& term : energies) take(row.energy.*term.value);

  if (!whole || !line.empty()) return std::nullopt;
  if (std::isnan(extent[0])) return row;
  row.cracks.extent = extent;
  row.cracks.extent_z = extent_z;
  return row;
}

void write_cracks_csv(const Frame& frame, const ByteSink& sink) {
  sink(fmt::format("inserted_at,broken_at,{},strength,energy,mode,shear\n",
                   frame.solid ? "x,y,z,nx,ny,nz,area" : "x,y,nx,ny,length"));
  const std::vector<const Crack*> broken = broken_in_order(frame.cracks);
  constexpr std::size_t kBatch = 1 << 16;
  for (std::size_t start = 0; start < broken.size(); start += kBatch) {
    const auto pieces =
        in_pieces(std::min(kBatch, broken.size() - start), 1024, [&](std::size_t first, std::size_t end) {
          std::string rows;
          for (const Crack* crack : std::span(broken).subspan(start + first, end - first)) {
            if (frame.solid) {
              add_crack_row(rows, *crack, corners_of_facet(frame, frame.solid->cracks[crack - frame.cracks.data()]));
            } else {
              add_crack_row(rows, *crack);
            }
          }
          return rows;
        });
    for (const std::string& rows : pieces) sink(rows);
  }
}

std::string cracks_csv(const Frame& frame) {
  std::string text;
  write_cracks_csv(frame, [&](std::string_view piece) { text += piece; });
  return text;
}

std::string fragments_csv(std::span<const Fragment> fragments, int dimension) {
  std::string text = dimension == 3
                         ? "id,elements,volume,diameter,mass,centroid_x,centroid_y,centroid_z,velocity_x,"
                           "velocity_y,velocity_z,spin_x,spin_y,spin_z\n"
                         : "id,elements,area,diameter,mass,centroid_x,centroid_y,velocity_x,velocity_y,spin\n";
  for (const Fragment& fragment : fragments) {
    add_cells(text, std::int64_t{fragment.id}, fragment.elements, dimension == 3 ? fragment.volume : fragment.area,
              fragment_diameter(fragment), fragment.mass);
    for (const Vec3& vector : {fragment.centroid, fragment.velocity}) {
      for (int axis = 0; axis < dimension; ++axis) add_cell(text, vector[axis]);
    }
    for (int axis = dimension == 3 ? 0 : 2; axis < 3; ++axis) add_cell(text, fragment.spin[axis]);
    end_row(text);
  }
  return text;
}

std::string fragment_sizes_csv(std::span<const SizeClass> classes) {
  std::string text = "diameter_from,diameter_to,count,mass,count_passing,mass_passing\n";
  for (const SizeClass& size : classes) {
    add_cells(text, size.from, size.to, size.count, size.mass, size.count_passing, size.mass_passing);
    end_row(text);
  }
  return text;
}

FileTexts fragment_tables(std::span<const Fragment> fragments, int dimension) {
  FileTexts texts;
  texts[file_names::kFragments] = fragments_csv(fragments, dimension);
  texts[file_names::kFragmentSizes] = fragment_sizes_csv(size_distribution(fragments));
  return texts;
}

FileTexts fracture_tables(const Frame& frame, std::span<const Fragment> fragments) {
  FileTexts texts = fragment_tables(fragments, frame.solid ? 3 : 2);
  texts[file_names::kCracks] = cracks_csv(frame);
  return texts;
}

}  // namespace cleave
