#pragma once

#include "figure/figure.hpp"
#include "python/request.hpp"
#include "video/video_recorder.hpp"

namespace mote::app {

/// Carries out what Python asks of a view: changes of its look, pictures and a video.
class ViewCommands {
public:
    explicit ViewCommands(Viewer& viewer) : viewer_(viewer) {}

    /// Answers a request, or refuses it. It throws only if CUDA has become unusable.
    void carry_out(const Request& request);
    /// Saves the video that is being recorded, if there is one.
    void finish_video();

    /// Shows or hides the axes and the legend, except where Python has chosen for itself.
    void show_labels(bool by_default);

    bool fills_view = true;  ///< As in Controls.
    std::string url;         ///< Of the view's web page, if it has one.

private:
    void change_set(const Request& request);
    void change_picture(const Request& request);
    void fit();
    [[nodiscard]] Figure& figure_of(Extent size);
    [[nodiscard]] Image draw(Extent size, Figure::Samples samples);
    void send_picture(const Request& request);
    void start_video(const Request& request);
    void add_frame();

    Viewer& viewer_;
    std::optional<bool> chosen_axes_;
    std::optional<bool> chosen_legend_;
    // The last figure is kept, since a new one has to load its font and allocate its image.
    std::optional<Figure> figure_;
    Extent figure_size_;
    std::unique_ptr<VideoRecorder> video_;
    Extent video_size_;
};

}  // namespace mote::app
