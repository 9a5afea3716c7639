#pragma once

#include "exercise/check.hpp"
#include "exercise/work_folder.hpp"

namespace mote::app {

/// Builds a student's source in a work folder. Each step returns its errors as findings.
class ExerciseBuild {
public:
    using Findings = std::vector<CheckResult::Finding>;
    static constexpr const char* program = "./exercise";

    ExerciseBuild(const WorkFolder& folder, std::string source);

    /// Compiles the source as CUDA, for this machine's card if `is_for_gpu`.
    [[nodiscard]] Findings compile(bool is_for_gpu) const;
    /// Makes `program` from what `compile` gave, with the real CUDA runtime.
    [[nodiscard]] Findings link_for_gpu() const;
    /// Makes `program` from the source compiled as plain C++, with the simulated runtime.
    [[nodiscard]] Findings build_simulated() const;

private:
    [[nodiscard]] WorkFolder::Ending nvcc(std::vector<std::string> options) const;
    [[nodiscard]] Findings link(std::vector<std::string> options) const;

    const WorkFolder& folder_;
    std::string source_;
};

}  // namespace mote::app
