#include "kernels/dynamics/schedules/tile_forces.cuh"
#include "kernels/dynamics/schedules/tile_laws.cuh"

// A kernel for each bulk law, kinematics and plane, of six-node triangles without heat.
namespace cleave::dynamics {
namespace {

/// Whether the current card has the shared memory for so many blocks at once.
bool fits_multiprocessor(int blocks, std::size_t shared_bytes) {
  int device = 0, all = 0, reserved = 0;
  check_cuda(cudaGetDevice(&device));
  check_cuda(cudaDeviceGetAttribute(&all, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device));
  check_cuda(cudaDeviceGetAttribute(&reserved, cudaDevAttrReservedSharedMemoryPerBlock, device));
  return blocks * (static_cast<int>(shared_bytes) + reserved) <= all;
}

template <class F, class Law, Across kAcross>
bool try_kernel(CudaExec& exec, const StepView<CudaExec>& s, const BulkView<CudaExec>& bulk,
                const TilesView<CudaExec>& tiles) {
  if (known_fields<Law, kAcross>(bulk.fields).width(F::kOrder) != bulk.fields.width(F::kOrder)) return false;
  const StagedStates states{nullptr, bulk.fields.plastic_work_column(F::kOrder)};
  const std::size_t bytes = sizeof(double) * states.size() + TileMemory::bytes(tiles, kLawTileNeeds);
  if (!fits_multiprocessor(kLawTileBlocks, bytes + sizeof(TileHeader))) return false;
  const auto kernel = tile_laws_kernel<F, Law, kAcross>;
  allow_shared_bytes(kernel, bytes);
  exec.launch("tile_laws", kernel, {tiles.count, kTileElements, bytes}, s, bulk, *bulk.few, tiles, exec.halt());
  return true;
}

template <class F, class Law>
bool try_law(CudaExec& exec, const StepView<CudaExec>& s, const BulkView<CudaExec>& bulk,
             const TilesView<CudaExec>& tiles) {
  if (bulk.plane_stress) return try_kernel<F, Law, Across::kNoStress>(exec, s, bulk, tiles);
  if constexpr (VolumeKeepingLaw<Law>) {
    if (!bulk.fields.offset_across) return try_kernel<F, Law, Across::kVolume>(exec, s, bulk, tiles);
  }
  return try_kernel<F, Law, Across::kOffset>(exec, s, bulk, tiles);
}

template <class F, class... Laws>
auto attempt_for(LawList<Laws...> /*laws*/, int kind) {
  return std::array{try_law<F, Laws>...}.at(kind);
}

}  // namespace

bool try_tile_laws(CudaExec& exec, const StepView<CudaExec>& s, const BulkView<CudaExec>& bulk,
                   const TilesView<CudaExec>& tiles) {
  if (bulk.stresses.empty() || bulk.few == nullptr || s.mesh.order != 2 || !s.elements.thermal_strains.empty())
    return false;
  if (bulk.fields.flow && !bulk.may_yield) return false;  // the kernels save that test
  const auto attempt = s.elements.finite ? attempt_for<Formulation<2, true>>(BulkLaws{}, bulk.few->kind)
                                         : attempt_for<Formulation<2, false>>(BulkLaws{}, bulk.few->kind);
  return attempt(exec, s, bulk, tiles);
}

}  // namespace cleave::dynamics
