#pragma once

#include <cstring>
#include <vector>

namespace mote::test {

template <class T>
bool same_bytes(const std::vector<T>& a, const std::vector<T>& b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) ==
                                                     0);  // NOLINT(bugprone-suspicious-memory-comparison)
}

}  // namespace mote::test
