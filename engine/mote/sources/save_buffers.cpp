#include <fmt/core.h>

#include <mote/io/export.hpp>
#include <mote/io/output_file.hpp>
#include <mote/sources/save_buffers.hpp>
#include <mote/watch/recording_folder.hpp>

namespace mote {

void save_buffers(const LoadedStep& loaded, const std::filesystem::path& folder) {
    if (std::error_code error; !std::filesystem::create_directory(folder, error))
        throw InputError(fmt::format("save into '{}'", folder.string()),
                         error ? error.message() : "it exists already");
    try {
        Manifest manifest{.program = "mote"};
        JobRunner runner;
        for (const LoadedBuffer& buffer : loaded.buffers) {
            if (!buffer.folder) continue;
            const std::uint64_t step = buffer.now.step;
            const std::string stem = fmt::format("{}-{:06}", watching::file_name_stem(buffer.name), step);
            Manifest::File file{buffer.name, unused_path(folder / stem, ".npy").filename()};
            for (const Field& field : buffer.table().layout.fields) file.types.push_back(field.type);
            write_npy(runner, buffer.elements(), folder / file.name);
            manifest.steps[step].number = step;
            manifest.steps[step].files.push_back(file);
            manifest.current = std::max(manifest.current, step);
        }
        if (const std::optional<Manifest::Finding> found = loaded.finding()) manifest.findings = {*found};
        OutputFile file(folder / Manifest::file_name);
        file.write(manifest.text());
        file.commit();
    } catch (...) {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
        throw;
    }
}

}  // namespace mote
