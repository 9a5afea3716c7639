#include <mote/core/detail/parallel_for.hpp>
#include <mote/inspect/runners.hpp>

namespace mote::jobs {

void run_on_cpu(const AnyJob& job, const Split& split, void* partials) {
    std::visit(
        [&]<class Job>(const Job* chosen) {
            detail::parallel_for(split.parts(), 1, [&](std::size_t part, std::size_t /*end*/) {
                auto* results =
                    static_cast<PartialOf<Job>*>(partials) + (part * static_cast<std::size_t>(split.lanes));
                for (int lane = 0; lane < split.lanes; ++lane)
                    results[lane] = chosen->run({split.start_of(part), split.start_of(part + 1), 1, lane});
            });
        },
        job);
}

}  // namespace mote::jobs
