#pragma once

#include <functional>

#include <mote/interop/mapping.hpp>
#include <mote/io/manifest.hpp>
#include <mote/scene/appearance.hpp>
#include <mote/scene/framing.hpp>
#include <mote/scene/named_buffer.hpp>
#include <mote/scene/point_set.hpp>

namespace mote {

/// Anything that mote can show: named buffers, the point sets that they make up, and a version that changes
/// when they do.
///
/// A subclass owns its buffers, and describes them with `set_contents`. docs/architecture.md has an example.
class Source {
public:
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// Says in a few words what is shown, for the window's title.
    [[nodiscard]] virtual std::string title() const = 0;
    /// Returns the element at which a watched program's condition held in this step, if there is one.
    [[nodiscard]] virtual std::optional<Manifest::Finding> finding() const { return std::nullopt; }
    /// Returns the box of the simulation that made the data, if the data says what it is.
    [[nodiscard]] virtual std::optional<SimulationCell> cell() const { return std::nullopt; }
    /// Returns boxes to draw over the points, such as the cells of a tree. It may wait for the stream.
    [[nodiscard]] virtual std::vector<Bounds> outlines(StreamRef /*stream*/) const { return {}; }
    /// Returns the simulation's time at this step, if the data says what it is.
    [[nodiscard]] virtual std::optional<double> time() const { return std::nullopt; }
    /// Calls `visit` with a few of the source's steps, from its first to its last, each as a source in host
    /// memory. The same steps are visited whichever is shown. A source without saved steps visits none.
    virtual void visit_sample_of_steps(const std::function<void(const Source&)>& /*visit*/) const {}

    [[nodiscard]] const std::vector<NamedBuffer>& buffers() const { return buffers_; }
    [[nodiscard]] const std::vector<PointSet>& point_sets() const { return sets_; }
    /// Whether every set is `drawn`. Such a source is shown in its own coordinates, with its `appearance`.
    /// The display fits the view of any other source to its data.
    [[nodiscard]] bool has_own_appearance() const;
    [[nodiscard]] const Appearance& appearance() const { return appearance_; }
    /// The memory of the buffers that follow the memory mode.
    [[nodiscard]] const Memory& memory() const { return memory_; }
    [[nodiscard]] std::uint64_t step_number() const { return step_number_; }
    /// Whether the write sides hold an earlier step.
    [[nodiscard]] bool has_previous_step() const { return has_previous_step_; }

    /// A number that changes whenever the buffers' values or addresses do. No two sources share a value.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    /// Like `version`, but it changes only with the buffers' names and layouts.
    [[nodiscard]] std::uint64_t layout_version() const { return layout_version_; }

    /// The number of points in all sets together.
    [[nodiscard]] std::size_t point_count() const;
    /// Returns the index of the set that `buffer` belongs to, if it belongs to one.
    [[nodiscard]] std::optional<std::size_t> set_of(std::size_t buffer) const;
    /// Returns the buffers whose rows correspond to those of `buffer`, itself included. A filter on `buffer`
    /// may name their fields. By default they are the buffers of its set.
    [[nodiscard]] virtual std::vector<std::size_t> buffers_beside(std::size_t buffer) const;
    /// Returns the buffers that follow the memory mode. They must be mapped before they are read or written.
    [[nodiscard]] BufferList buffers_to_map() const;

    /// Lets the source change its values. The viewer calls this inside every frame's mapping.
    void refresh(const Mapping& mapping);

    /// Moves all buffers to a memory mode's memory, or else moves none. Each buffer of the state gets
    /// `guard_count` spare elements after its end.
    void move_to(const Memory& memory, std::size_t guard_count);

protected:
    explicit Source(const Memory& memory) : memory_(memory) {}

    /// Replaces the lists of buffers and sets. Call it outside any mapping.
    void set_contents(std::vector<NamedBuffer> buffers, std::vector<PointSet> sets);
    void set_appearance(const Appearance& appearance) { appearance_ = appearance; }
    /// Says which step the buffers now hold, and so changes the version.
    void set_step(std::uint64_t number, bool has_previous);

    /// Writes new values into the buffers, in the mapping's stream, and returns whether it did.
    virtual bool update(const Mapping& /*mapping*/) { return false; }
    /// Acquires whatever else the source needs before its buffers move to `memory`, or throws.
    virtual void prepare_for(const Memory& /*memory*/) {}
    /// Returns the buffers that live in `scratch_memory`.
    [[nodiscard]] virtual BufferList scratch_buffers() const;

private:
    static std::uint64_t next_version();

    Memory memory_;
    std::vector<NamedBuffer> buffers_;
    std::vector<PointSet> sets_;
    Appearance appearance_;
    std::uint64_t step_number_ = 0;
    bool has_previous_step_ = false;
    std::uint64_t version_ = next_version();
    std::uint64_t layout_version_ = next_version();
};

}  // namespace mote
