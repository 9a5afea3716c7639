#pragma once

#include <array>
#include <random>
#include <string>

namespace mote::test {

/// Returns `bytes` after one to four random edits.
inline std::string mutated(std::string bytes, std::mt19937& engine) {
    constexpr std::array<std::string_view, 18> pieces{"0",     "-1", "99999999999", "18446744073709551615",
                                                      "1e999", "\n", "\r",          " ",
                                                      ",",     ";",  "\"",          "#",
                                                      "(",     "[",  "'",           "nan",
                                                      "list ", "\t"};
    for (std::size_t edits = 1 + (engine() % 4); edits > 0 && !bytes.empty(); --edits) {
        const std::size_t at = engine() % bytes.size();
        const std::string_view piece = pieces.at(engine() % pieces.size());
        switch (engine() % 5) {
            case 0: bytes[at] = static_cast<char>(engine()); break;
            case 1: bytes.erase(at, 1 + (engine() % 8)); break;
            case 2: bytes.insert(at, piece); break;
            case 3: bytes.replace(at, piece.size(), piece); break;
            default: bytes.insert(at, bytes.substr(engine() % bytes.size(), engine() % 30));
        }
    }
    return bytes;
}

}  // namespace mote::test
