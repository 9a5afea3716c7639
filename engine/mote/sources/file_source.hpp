#pragma once

#include <mote/scene/source.hpp>
#include <mote/sources/loaded_step.hpp>

namespace mote {

/// Shows some files, and one step of some folders, trajectories or running programs at a time.
class FileSource final : public Source {
public:
    /// A source that is used only for its `description` copies nothing, and its values must not be read.
    enum class Use : std::uint8_t { values, description };
    FileSource(std::shared_ptr<const LoadedStep> loaded, const Memory& memory, Use use = Use::values);

    /// Says whether the step is from the disk, or from memory that a running program shares on the host or
    /// the GPU.
    enum class Origin : std::uint8_t { files, host, gpu };
    [[nodiscard]] Origin origin() const;

    /// Replaces the buffers' values with those of another step. A buffer whose files are the same stays as it
    /// is.
    void show(std::shared_ptr<const LoadedStep> loaded);

    /// Takes a newer listing of the folders, in which later steps are to be looked for. No value changes.
    void use_listing(std::shared_ptr<const Series> series);
    [[nodiscard]] const std::shared_ptr<const LoadedStep>& loaded() const { return loaded_; }

    [[nodiscard]] std::string title() const override;
    [[nodiscard]] std::optional<Manifest::Finding> finding() const override { return loaded_->finding(); }
    [[nodiscard]] std::optional<SimulationCell> cell() const override { return loaded_->cell; }
    [[nodiscard]] std::optional<double> time() const override { return loaded_->time(); }
    void visit_sample_of_steps(const std::function<void(const Source&)>& visit) const override;
    [[nodiscard]] std::vector<std::size_t> buffers_beside(std::size_t buffer) const override;

private:
    [[nodiscard]] bool stays_on_gpu(const LoadedBuffer& buffer);

    Use use_;
    std::optional<int> device_;
    std::shared_ptr<const LoadedStep> loaded_;
    std::vector<std::shared_ptr<AnyBuffer>> tables_;
};

/// Returns "files", "host" or "gpu" for the origin of a source's present step.
const char* origin_name(const Source& source);

}  // namespace mote
