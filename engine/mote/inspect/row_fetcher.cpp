#include <mote/inspect/row_fetcher.hpp>

namespace mote {

void RowFetcher::start(const Rows& rows, const AnyBuffer& source, Side storage_side, StreamRef stream) {
    const bool uses_cuda = source.memory().uses_cuda();
    const Memory memory = uses_cuda ? pinned_memory() : host_memory();
    landing_bytes_ = rows.count * source.element_size();
    if (landing_.memory() != memory || landing_.size() < landing_bytes_) {
        landing_ = Buffer<std::byte>(2 * landing_bytes_, memory);  // with room for the panel to grow
    }
    source.download_elements(storage_side, landing_.view().data(), rows.first, rows.count, stream);
    if (uses_cuda) {
        if (!arrival_) arrival_.emplace();
        arrival_->record(stream);
    } else {
        arrival_.reset();
    }
    in_flight_ = rows;
}

void RowFetcher::poll() {
    if (!in_flight_ || (arrival_ && !arrival_->done())) return;
    const Span<const std::byte> landed = landing_.view().subspan(0, landing_bytes_);
    bytes_.assign(landed.begin(), landed.end());
    arrived_ = *in_flight_;
    in_flight_.reset();
}

void RowFetcher::clear() {
    if (in_flight_ && arrival_) arrival_->synchronize();
    in_flight_.reset();
    arrived_ = {};
    bytes_.clear();
}

}  // namespace mote
