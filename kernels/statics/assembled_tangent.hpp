#pragma once

#include <numeric>
#include <optional>

#include "kernels/algebra/linear_solver.hpp"
#include "kernels/dynamics/engine/bulk_points.hpp"
#include "kernels/statics/tangent_system.hpp"

namespace cleave::statics {

template <class X, int kOrder>
class AssembledTangent final : public TangentSystem {
 public:
  AssembledTangent(std::unique_ptr<X> exec, const StaticBody& body)
      : exec_(std::move(exec)),
        thickness_(body.problem.thickness),
        finite_(body.is_finite()),
        bulk_(*exec_, body.problem, in_input_order(body), {}),
        matrix_(*exec_, algebra::make_pattern(body.nodes.count, 2, {{kNodes, body.nodes.of}})),
        assembler_(matrix_, body.nodes.of),
        elements_(*exec_, body.elements),
        pressures_(*exec_, body.pressures),
        nodes_(*exec_, body.nodes.of),
        displacement_(*exec_, body.nodes.count),
        load_(*exec_, matrix_.size()),
        solution_(*exec_, matrix_.size()) {}

  void assemble(const NodeField& u, double load_share) override {
    displacement_.upload(u);
    matrix_.clear();
    assembler_.add(TangentOfElement<kOrder, X>{elements_.read(), pressures_.read(), nodes_.read(), displacement_.read(),
                                               bulk_.view(), finite_, thickness_, load_share},
                   matrix_);
    if (solver_) solver_->matrix_changed();
  }

  algebra::SolveReport solve(const std::vector<std::uint8_t>& held, const algebra::SolverOptions& options,
                             const NodeField& load, NodeField& x) override {
    if (!solver_ || algebra::is_iterative(options.kind) || held != held_) solver_.emplace(matrix_, held, options);
    held_ = held;
    load_.upload({&load[0].x, 2 * load.size()});
    solution_.upload({&x[0].x, 2 * x.size()});
    algebra::SolveReport report = solver_->solve(load_, solution_);
    solution_.download({&x[0].x, 2 * x.size()});
    return report;
  }

  Usage& usage() override { return exec_->usage(); }

 private:
  static constexpr int kNodes = nodes_per_element(kOrder);

  static std::vector<ElementId> in_input_order(const StaticBody& body) {
    std::vector<ElementId> elements(body.elements.size());
    std::iota(elements.begin(), elements.end(), 0);
    return elements;
  }

  std::unique_ptr<X> exec_;
  double thickness_;
  bool finite_;
  dynamics::BulkPoints<X> bulk_;
  algebra::SparseMatrix<X> matrix_;
  algebra::Assembler<X, kNodes, 2> assembler_;
  Array<StaticElement, X> elements_;
  Array<SidePressures, X> pressures_;
  Array<NodeId, X> nodes_;
  Array<Vec2, X> displacement_;
  Array<double, X> load_;
  Array<double, X> solution_;
  std::vector<std::uint8_t> held_;
  std::optional<algebra::LinearSolver<X>> solver_;
};

template <class X>
std::unique_ptr<TangentSystem> make_assembled_tangent(std::unique_ptr<X> exec, const StaticBody& body) {
  if (body.problem.order == 1) return std::make_unique<AssembledTangent<X, 1>>(std::move(exec), body);
  return std::make_unique<AssembledTangent<X, 2>>(std::move(exec), body);
}

}  // namespace cleave::statics
