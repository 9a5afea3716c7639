#pragma once

// Turns what the probe met into a cause and a remedy.

#include <mote/interop/probe.hpp>

namespace mote {

/// "13.0" for 13000.
std::string format_cuda_version(int version);

/// `failure` is what CUDA said, and may be empty where there simply is no device.
Problem diagnose_cuda(const Machine& machine, const std::string& failure, int code);
Problem diagnose_gl(const std::string& failure);
/// For a machine on which CUDA and OpenGL each work alone.
Problem diagnose_interop(const Machine& machine, const std::string& failure);

}  // namespace mote
