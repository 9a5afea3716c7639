#pragma once

// These commands read files and recordings: `mote info`, `mote dump`, `mote find` and `mote diff`.

#include "config/opened_data.hpp"

namespace mote::app {

struct InfoOptions {
    std::vector<std::string> paths;
    FileOptions file;
    bool json = false;
};
void info(const InfoOptions& options);

struct DumpOptions {
    std::vector<std::string> paths;
    FileOptions file;
    FileOptions::Text start, count, where, output;
    bool hex = false;
    bool csv = false;
    bool index = false;
    bool all_steps = false;
    bool statistics = false;
};
void dump(const DumpOptions& options);

struct FindOptions {
    std::vector<std::string> paths;
    FileOptions file;
    FileOptions::Text where;
    bool json = false;
};
/// Prints the first step and element at which a condition holds. Returns true if there is one.
bool find(const FindOptions& options);

struct DiffOptions {
    std::string a, b;
    FileOptions file;
    FileOptions::Text other_step, key;
    std::string absolute = "0";
    std::string relative = "0";
    bool first = false;
    bool json = false;
};
/// Compares two files or recordings, and prints the result. Returns false if they differ.
bool diff(const DiffOptions& options);

}  // namespace mote::app
