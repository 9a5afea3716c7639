#pragma once

#include <mote/cuda/stream.hpp>
#include <mote/inspect/jobs.hpp>

namespace mote::jobs {

void run_on_cpu(const AnyJob& job, const Split& split, void* partials);
void run_on_gpu(const AnyJob& job, const Split& split, void* partials, StreamRef stream);

/// The blocks of this job that one multiprocessor holds. A block does a part.
std::size_t resident_blocks(const AnyJob& job);

}  // namespace mote::jobs
