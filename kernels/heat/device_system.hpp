#pragma once

#include "kernels/algebra/linear_solver.hpp"
#include "kernels/heat/blocks.hpp"

namespace cleave::heat {

template <class X>
struct HeatResidual {
  algebra::MatrixView<X> matrix;
  View<const double, X> load, temperature;
  View<double, X> residual;
  CLEAVE_HD void operator()(std::int32_t row) const { residual[row] = load[row] - matrix.row_times(row, temperature); }
};

template <class X>
struct HeatDiagonal {
  algebra::MatrixView<X> matrix;
  View<double, X> diagonal;
  CLEAVE_HD void operator()(std::int32_t row) const { diagonal[row] = matrix.diagonal(row); }
};

template <class X>
class DeviceSystem final : public System {
 public:
  DeviceSystem(std::unique_ptr<X> exec, const Problem& problem, const FacesByCount& faces)
      : exec_(std::move(exec)),
        scheme_{problem.is_steady() ? 0 : problem.steps / problem.end, problem.thickness, problem.has_convection(),
                problem.supg},
        matrix_(*exec_, pattern_of(problem)),
        points_(*exec_, problem.points),
        load_(*exec_, problem.points.size()),
        unknown_(*exec_, problem.points.size()),
        residual_(*exec_, problem.points.size()),
        previous_(Array<double, X>::zeros(*exec_, problem.is_steady() ? 0 : problem.points.size())),
        sides_(matrix_, faces),
        triples_(matrix_, faces),
        quadrilaterals_(matrix_, faces) {
    for (const Cells& cells : problem.cells) {
      with_shape(cells.type, [&](auto shape) {
        blocks_.push_back(std::make_unique<ShapedBlock<X, typename decltype(shape)::type>>(matrix_, cells));
      });
    }
  }

  void set_field(std::size_t block, Field field, const std::vector<double>& values) override {
    blocks_[block]->set_field(field, values);
  }

  void set_shares(const FacesByCount& faces) override {
    sides_.set_shares(faces);
    triples_.set_shares(faces);
    quadrilaterals_.set_shares(faces);
  }

  void set_previous(std::span<const double> temperature) override { previous_.upload(temperature); }

  void assemble(bool matrix_too) override {
    algebra::SparseMatrix<X>* matrix = matrix_too ? &matrix_ : nullptr;
    if (matrix_too) matrix_.clear();
    exec_->clear(load_.data(), load_.size() * sizeof(double));
    for (const auto& block : blocks_) block->add({points_.read(), previous_.read(), scheme_}, matrix, load_);
    sides_.add(matrix, load_);
    triples_.add(matrix, load_);
    quadrilaterals_.add(matrix, load_);
    if (matrix_too && solver_) solver_->matrix_changed();
  }

  void hold(const std::vector<std::uint8_t>& held, const algebra::SolverOptions& options) override {
    solver_.reset();
    solver_ = std::make_unique<algebra::LinearSolver<X>>(matrix_, held, options);
  }

  void find_residual(std::span<const double> temperature, std::span<double> residual) override {
    unknown_.upload(temperature);
    exec_->for_each("heat_residual", matrix_.size(),
                    HeatResidual<X>{matrix_.view(), load_.read(), unknown_.read(), residual_.view()});
    residual_.download(residual);
  }

  algebra::SolveReport solve_for_residual(std::span<double> correction) override {
    unknown_.upload(correction);
    algebra::SolveReport report = solver_->solve(residual_, unknown_);
    unknown_.download(correction);
    return report;
  }

  std::vector<double> diagonal() override {
    exec_->for_each("heat_diagonal", matrix_.size(), HeatDiagonal<X>{matrix_.view(), unknown_.view()});
    return unknown_.download();
  }

  std::vector<double> matrix_values() override { return matrix_.values().download(); }

  [[nodiscard]] int colors() const override {
    int colors = 0;
    for (const auto& block : blocks_) colors += block->colors();
    return colors;
  }

  void wait() override { exec_->wait(); }

  Usage usage() override {
    exec_->wait();
    return exec_->usage();
  }

 private:
  static algebra::Pattern pattern_of(const Problem& problem) {
    std::vector<algebra::ElementNodes> kinds;
    kinds.reserve(problem.cells.size());
    for (const Cells& cells : problem.cells) kinds.push_back({nodes_per_cell(cells.type), cells.nodes});
    return algebra::make_pattern(static_cast<std::int32_t>(problem.points.size()), 1, kinds);
  }

  std::unique_ptr<X> exec_;
  Scheme scheme_;
  algebra::SparseMatrix<X> matrix_;
  Array<Vec3, X> points_;
  Array<double, X> load_, unknown_, residual_, previous_;
  std::vector<std::unique_ptr<CellBlock<X>>> blocks_;
  FaceBlock<X, 2> sides_;
  FaceBlock<X, 3> triples_;  // the sides of T6, or triangles
  FaceBlock<X, 4> quadrilaterals_;
  std::unique_ptr<algebra::LinearSolver<X>> solver_;
};

}  // namespace cleave::heat
