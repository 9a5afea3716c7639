#pragma once

#include <mote/sim/scene.hpp>

namespace mote {

/// What scenes that can blow up have in common: positions, and the Vitals.
class Simulation : public Scene {
public:
    [[nodiscard]] PingPong<Vec4>& particles() final { return positions_; }
    [[nodiscard]] Buffer<Vitals>* vitals() final { return &vitals_; }

protected:
    Simulation(std::size_t count, const Memory& memory)
        : positions_(count, memory), vitals_(1, scratch_memory(memory)) {}

    [[nodiscard]] bool on_gpu() const { return positions_.memory().uses_cuda(); }
    [[nodiscard]] Alarm alarm(const StepContext& context) {
        return {vitals_.view().data(), context.step + 1};
    }

    /// The positions as a buffer of the state; `colour` names their fourth component.
    [[nodiscard]] NamedBuffer named_positions(const char* colour) {
        return {"positions",
                describe<Vec4>({{"x", &Vec4::x}, {"y", &Vec4::y}, {"z", &Vec4::z}, {colour, &Vec4::w}}),
                &positions_};
    }

    /// Makes `elements` both sides of `buffer`.
    template <class T>
    static void begin_with(PingPong<T>& buffer, const std::vector<T>& elements, StreamRef stream) {
        for (const Side side : {Side::read, Side::write}) buffer.upload(side, elements, 0, stream);
        if (!stream.blocking()) stream.synchronize();  // `elements` may not last
    }

private:
    PingPong<Vec4> positions_;
    Buffer<Vitals> vitals_;
};

}  // namespace mote
