#include "bench/timed_tab.hpp"

#include <libwebsockets.h>

#include <future>

#include <mote/core/detail/stopwatch.hpp>
#include <mote/core/error.hpp>

namespace mote::app {

/// Hands the events of libwebsockets to the tab. A result other than 0 closes the connection.
struct TimedTabCallback {
    static int call(lws* connection, lws_callback_reasons reason, void* /*session*/, void* data,
                    std::size_t size) try {
        auto& tab = *static_cast<TimedTab*>(lws_context_user(lws_get_context(connection)));
        if (reason == LWS_CALLBACK_CLIENT_ESTABLISHED) tab.connection_ = connection;
        if (reason == LWS_CALLBACK_CLIENT_CLOSED) tab.connection_ = nullptr;
        if (reason == LWS_CALLBACK_CLIENT_RECEIVE) {
            tab.incoming_.append(static_cast<const char*>(data), size);
            if (lws_is_final_fragment(connection) != 0 && lws_remaining_packet_payload(connection) == 0)
                tab.take_update(Update::from_bytes(std::exchange(tab.incoming_, {})));
        }
        if (reason == LWS_CALLBACK_CLIENT_WRITEABLE) tab.write_next_message();
        // A request to write may call this function again, so it is made for few reasons and without the
        // lock.
        const bool may_have_more = reason == LWS_CALLBACK_CLIENT_ESTABLISHED ||
                                   reason == LWS_CALLBACK_CLIENT_WRITEABLE ||
                                   reason == LWS_CALLBACK_EVENT_WAIT_CANCELLED;
        if (may_have_more && tab.connection_ != nullptr && tab.has_outgoing())
            lws_callback_on_writable(tab.connection_);
        return 0;
    } catch (const std::exception&) {
        return -1;
    }
};

TimedTab::TimedTab(int port, const std::string& token, Extent size) : context_(nullptr, lws_context_destroy) {
    static const std::array protocols{
        lws_protocols{.name = "mote", .callback = TimedTabCallback::call, .rx_buffer_size = 1 << 16},
        lws_protocols{}};
    lws_context_creation_info settings{};
    settings.port = CONTEXT_PORT_NO_LISTEN;
    settings.protocols = protocols.data();
    settings.user = this;
    settings.uid = settings.gid = static_cast<decltype(settings.gid)>(-1);
    settings.fd_limit_per_thread = 16;
    settings.pt_serv_buf_size = 1 << 16;
    settings.http_proxy_address = "";  // not the one that the environment may name
    context_.reset(lws_create_context(&settings));

    const std::string path = "/?token=" + token;
    lws_client_connect_info request{};
    request.context = context_.get();
    request.address = request.host = "127.0.0.1";
    request.port = port;
    request.path = path.c_str();
    if (!context_ || lws_client_connect_via_info(&request) == nullptr)
        throw Error("measure serve", "the benchmark cannot connect to its own server");
    send({{"type", "size"}, {"width", size.width}, {"height", size.height}, {"density", 1}});
    thread_ = std::jthread([this](const std::stop_token& stop) {
        const std::stop_callback wake(stop, [this] { lws_cancel_service(context_.get()); });
        while (!stop.stop_requested() && lws_service(context_.get(), 0) >= 0) {
        }
    });
}

double TimedTab::time_answer_to(const Json& message) {
    const Stopwatch stopwatch;
    send(message);
    send({{"type", "mark"}, {"number", ++last_mark_}});
    std::unique_lock lock(mutex_);
    if (!has_answer_.wait_for(lock, std::chrono::seconds(30),
                              [this] { return answered_mark_ == last_mark_; }))
        throw Error("measure serve", "no frame has come for 30 seconds");
    return stopwatch.milliseconds();
}

TimedTab::Totals TimedTab::totals() const {
    const std::scoped_lock lock(mutex_);
    return totals_;
}

void TimedTab::send(const Json& message) {
    const std::scoped_lock lock(mutex_);
    outgoing_.push_back(message.dump());
    lws_cancel_service(context_.get());
}

bool TimedTab::has_outgoing() const {
    const std::scoped_lock lock(mutex_);
    return !outgoing_.empty();
}

void TimedTab::write_next_message() {
    std::unique_lock lock(mutex_);
    if (outgoing_.empty()) return;
    std::string bytes = std::string(LWS_PRE, '\0') + outgoing_.front();
    outgoing_.pop_front();
    lock.unlock();
    lws_write(connection_, reinterpret_cast<unsigned char*>(bytes.data()) + LWS_PRE, bytes.size() - LWS_PRE,
              LWS_WRITE_TEXT);
}

void TimedTab::take_update(const Update& update) {
    // A browser also decodes the patches side by side.
    std::vector<std::future<Image>> images;
    images.reserve(update.patches.size());
    for (const Patch& patch : update.patches)
        images.push_back(std::async(std::launch::async, patch.is_lossless ? decode_png : decode_jpeg,
                                    std::string_view(patch.bytes)));
    for (std::future<Image>& image : images) image.get();
    send({{"type", "shown"}, {"number", update.header.at("number")}});

    const std::scoped_lock lock(mutex_);
    totals_.frames += std::ranges::all_of(update.patches, &Patch::is_lossless) ? 0 : 1;
    totals_.bytes += static_cast<double>(bytes_in(update.patches));
    answered_mark_ = update.header.value("mark", answered_mark_);
    has_answer_.notify_one();
}

}  // namespace mote::app
