#pragma once

#include <mote/scene/source.hpp>
#include <mote/sim/mouse_force.hpp>
#include <mote/sim/named_kernel.hpp>
#include <mote/sim/scene.hpp>
#include <mote/sim/step_status.hpp>
#include <mote/splat/job.hpp>

namespace mote {

/// What a simulation is given for one step, while its buffers are mapped.
struct StepContext {
    const Mapping& mapping;
    const Parameters& parameters;
    std::uint64_t step = 0;  ///< The number of steps taken so far.
    unsigned block_size = default_block_size;
    MouseForce mouse_force;
    /// An image to draw the new particles into on the way. It is given only if the simulation `can_splat`.
    const splat::Job* splat = nullptr;
};

/// A measured quantity of the whole system, such as its energy.
struct Reading {
    std::string name;
    double value = 0;
    bool plotted = true;
    double min_span = 0;  ///< The smallest range of its plot, so that rounding does not look like change.
};

/// A Source that steps: a running scene. It has one point set, whose float4 positions are drawn as they are.
/// It runs on the GPU or the CPU, according to the memory that its buffers are in.
class Simulation : public Source {
public:
    /// Puts the first state on the read sides.
    virtual void start(const StepContext& context) = 0;
    /// Launches the kernels that compute the write sides from the read sides.
    virtual void step(const StepContext& context) = 0;
    /// Records that a step has been launched. The newest state is then on the write sides, until `swap`.
    void count_step();
    /// Makes the newest state the read side, if it is not that already. No bytes move.
    void swap();
    [[nodiscard]] Side newest_side() const { return needs_swap_ ? Side::write : Side::read; }

    /// Goes back to the first state.
    void restart(const Mapping& mapping, unsigned block_size);
    /// Records that the caller has written the state of that step into the buffers, and clears any fault.
    void resume_at(std::uint64_t number, bool has_previous, StreamRef stream);
    /// Takes back the steps after a blow-up. They wrote nothing, but they were counted and swapped.
    void undo_steps_after(std::uint64_t number);

    /// Changes parameters that do not restart the scene.
    void set_parameters(const Parameters& parameters);
    /// Replaces the kernel of a live scene, and keeps the particles.
    void set_kernel(std::shared_ptr<const live::Kernel> kernel);

    [[nodiscard]] std::string title() const final { return type_->name; }
    [[nodiscard]] const SceneType& type() const { return *type_; }
    [[nodiscard]] const SceneSettings& settings() const { return settings_; }
    [[nodiscard]] const Parameters& parameters() const { return settings_.parameters; }
    /// The positions, each with a value to colour it by.
    [[nodiscard]] PingPong<Vec4>& particles() { return particles_; }
    [[nodiscard]] const PingPong<Vec4>& particles() const { return particles_; }
    /// The buffer through which kernels report faults and measurements. It is null if they report nothing.
    [[nodiscard]] Buffer<StepStatus>* status() const { return status_.get(); }

    /// Describes the kernels that do the work of a step. It needs a GPU.
    [[nodiscard]] virtual std::vector<NamedKernel> kernels(unsigned block_size) const = 0;
    /// Whether the GPU's step can draw single pixels as it goes, which saves reading the particles again.
    [[nodiscard]] virtual bool can_splat() const { return false; }
    /// Describes the kernel that both steps and draws.
    [[nodiscard]] virtual NamedKernel splatting_kernel(const splat::Job& /*job*/) const { return {}; }
    /// Turns the raw sums of a status into named quantities.
    [[nodiscard]] virtual std::vector<Reading> readings(const StepStatus& /*status*/) const { return {}; }
    /// Says what was done to the user's input, such as rescaling it, or returns an empty string.
    [[nodiscard]] virtual std::string remark() const { return {}; }

protected:
    Simulation(std::size_t count, const Memory& memory) : Source(memory), particles_(count, memory) {}

    /// Exchanges the two sides of every buffer of the state.
    virtual void swap_buffers() = 0;
    [[nodiscard]] virtual Appearance appearance_for(const Parameters& parameters) const = 0;
    /// Whether `appearance_for` depends on the step's number.
    [[nodiscard]] virtual bool appearance_changes_with_step() const { return false; }
    /// Acquires what steps will need with these parameters in this memory, so that a frame never has to.
    virtual void prepare(const Parameters& /*parameters*/, const Memory& /*memory*/) {}

    /// Lists the buffers, with the positions first. `per_particle` names those that have a row for each
    /// particle. A scene that sorts its rows also names the one of them that has the ids.
    void list_buffers(std::vector<NamedBuffer> buffers, const std::vector<std::string_view>& per_particle,
                      std::string_view ids = {});
    /// Describes the positions as a buffer of the state. `colour` is the name of their fourth component.
    [[nodiscard]] NamedBuffer named_positions(const char* name, const char* colour);
    /// Gives the scene a status buffer, so that it can blow up and can measure itself.
    void add_status();
    /// Returns what a step's kernels report their faults through. It needs `add_status`.
    [[nodiscard]] FaultLatch fault_latch(const StepContext& context) {
        return {status_->view().data(), context.step + 1};
    }
    [[nodiscard]] bool on_gpu() const { return memory().uses_cuda(); }

    template <class T>
    static void upload_both_sides(PingPong<T>& buffer, const std::vector<T>& elements, StreamRef stream) {
        for (const Side side : {Side::read, Side::write}) buffer.upload(side, elements, 0, stream);
        if (!stream.blocking()) stream.synchronize();  // the caller may free `elements` at once
    }

private:
    friend SceneType;  // its `make` sets the type and the settings

    void turn_to_step(std::uint64_t number, bool has_previous);
    void prepare_for(const Memory& memory) final { prepare(settings_.parameters, memory); }
    [[nodiscard]] BufferList scratch_buffers() const final;

    const SceneType* type_ = nullptr;
    SceneSettings settings_;
    PingPong<Vec4> particles_;
    std::unique_ptr<Buffer<StepStatus>> status_;
    bool needs_swap_ = false;
};

}  // namespace mote
