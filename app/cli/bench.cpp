#include "cli/bench.hpp"

#include <fmt/core.h>

#include <mote/core/detail/names.hpp>

#include "bench/suites.hpp"
#include "common/quantities.hpp"

namespace mote::app {
namespace {

struct Suite {
    const char* name;
    void (*measure)(Bench&);
};

constexpr std::array<Suite, 21> suites{{
    {"modes", bench_modes},     {"bandwidth", bench_bandwidth}, {"overhead", bench_overhead},
    {"render", bench_render},   {"data", bench_data},           {"sweep", bench_sweep},
    {"upload", bench_upload},   {"memory", bench_memory},       {"galaxy", bench_galaxy},
    {"tree", bench_tree},       {"spheres", bench_spheres},     {"neighbours", bench_neighbours},
    {"water", bench_water},     {"surface", bench_surface},     {"surge", bench_surge},
    {"inspect", bench_inspect}, {"watch", bench_watch},         {"serve", bench_serve},
    {"load", bench_load},       {"simd", bench_simd},           {"cpu", bench_cpu},

}};

}  // namespace

std::string bench_suite_names() {
    std::string names;
    for (const Suite& suite : suites) names.append(names.empty() ? "" : ", ").append(suite.name);
    return names;
}

void bench(const BenchOptions& options) {
    if (options.suite == watched_program_suite && options.count) {
        run_watched_program(parse_count(*options.count));
        return;
    }
    const Suite* only = options.suite
                            ? &suites.at(detail::find_name("suite", *options.suite, suites, &Suite::name))
                            : nullptr;
    const std::optional<std::size_t> count =
        options.count ? std::optional(parse_count(*options.count)) : std::nullopt;
    const std::optional<double> seconds =
        options.seconds ? std::optional(parse_whole("the number of seconds", *options.seconds, 1, 86'400))
                        : std::nullopt;

    std::vector<Bench> results;
    for (const Suite& suite : suites) {
        if (only != nullptr && only != &suite) continue;
        Bench& bench = results.emplace_back(suite.name, count);
        bench.seconds = seconds;
        try {
            suite.measure(bench);
        } catch (const Error& error) {
            if (only != nullptr) throw;
            bench.skip("all", error.summary());
        }
        if (!options.json && !options.csv) print_table(bench);
    }
    if (options.json) print_json(results);
    if (options.csv) print_csv(results);
}

}  // namespace mote::app
