#pragma once

#include <cstdlib>
#include <iostream>

/// The clients link to mote alone, so they have no test framework.
inline void expect(bool holds, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    if (holds) return;
    std::cerr << file << ':' << line << ": this no longer holds\n";
    std::exit(1);
}

template <class Exception, class Action>
bool throws(const Action& action) {
    try {
        action();
    } catch (const Exception&) {
        return true;
    }
    return false;
}
