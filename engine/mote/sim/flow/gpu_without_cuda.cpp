#include <mote/cuda/detail/without_cuda.hpp>
#include <mote/sim/flow/steppers.hpp>

// NOLINTBEGIN(readability-named-parameter)
namespace mote::flow {

void start_on_gpu(const AnyField&, const StepConstants&, Span<Vec4>, StreamRef, unsigned) {
    detail::refuse_without_cuda();
}
void step_on_gpu(const AnyField&, const StepConstants&, Span<const Vec4>, Span<Vec4>, StreamRef, unsigned) {
    detail::refuse_without_cuda();
}
void move_by_mouse_on_gpu(const MouseForce&, Span<Vec4>, StreamRef, unsigned) {
    detail::refuse_without_cuda();
}
void step_and_splat_on_gpu(const AnyField&, const StepConstants&, Span<const Vec4>, Span<Vec4>,
                           const splat::Job&, StreamRef) {
    detail::refuse_without_cuda();
}
KernelInfo splatting_kernel_info(const AnyField&, const splat::Job&) {
    detail::refuse_without_cuda();
}
KernelInfo step_kernel_info(const AnyField&, unsigned) {
    detail::refuse_without_cuda();
}

}  // namespace mote::flow
// NOLINTEND(readability-named-parameter)
