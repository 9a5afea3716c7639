#include <fmt/core.h>

#include <random>
#include <span>

#include <mote/inspect/statistics.hpp>

#include "inspect/specimen.hpp"

namespace mote::test {
namespace {

using Indices = std::vector<std::size_t>;

// The row is packed, so that the tests cover fields that are not aligned.
struct __attribute__((packed)) Row {
    std::uint8_t flag;
    float x, y, z;
    std::int32_t key;
    std::uint64_t big;
    std::uint16_t half, brain;
    double w;
    std::int16_t id;
};
constexpr const char* layout = "flag:u8,x:f32,y:f32,z:f32,key:i32,big:u64,half:f16,brain:bf16,w:f64,id:i16";

class Filters : public OnEachProcessor {
protected:
    static Specimen few() {
        return {std::vector<Row>{{1, 3, 4, 12, -1, ~0ULL, 0x3c00, 0x3f80, 0, 5},
                                 {2, NAN, 0, 0, 7, ~0ULL - 1, 0x7c00, 0xc000, -1, 4096},
                                 {255, 0.1F, -INFINITY, 1, 8, 1ULL << 53, 0x2e66, 0x7fc0, 1e300, -3},
                                 {0, -2, 1, 1, 0, (1ULL << 53) + 1, 0x0001, 0x3dcd, 0.1, 4095}},
                layout, memory()};
    }
};
ON_EACH_PROCESSOR(Filters);

TEST_P(Filters, MeanWhatTheySay) {
    Specimen rows = few();
    const std::vector<std::pair<const char*, Indices>> cases{
        {"", {0, 1, 2, 3}},
        {"isnan(x)", {1}},
        {"w >= 0 && id < 4096", {0, 2, 3}},
        {"key != 0xffffffff", {1, 2, 3}},
        {"length(x,y,z) > 5", {0, 2}},
        {"LENGTH(X, Y, Z) == 13", {0}},
        {"isnan(*)", {1, 2}},
        {"isinf(*)", {1, 2}},
        {"not isfinite(x, y) or index == 3", {1, 2, 3}},
        {"!(x < 0) and !isnan(x)", {0, 2}},
        {"x == 0.1", {2}},
        {"w == 0.1", {3}},
        {"half == 0.1", {2}},
        {"brain == .1", {3}},
        {"half > 0 && half < 1e-7", {3}},
        {"brain == -2", {1}},
        {"big == 0xffffffffffffffff", {0}},
        {"big == 9007199254740993", {3}},
        {"big > 9007199254740992", {0, 1, 3}},
        {"big > -1", {0, 1, 2, 3}},
        {"big > key", {0, 1, 2, 3}},
        {"big >> 63 == 1", {0, 1}},
        {"flag & 1 == 1", {0, 2}},
        {"id % 2 == 0", {1}},
        {"id >> 1 == -2", {2}},
        {"z % 2 == 1", {2, 3}},
        {"key / 2 == 3.5", {1}},
        {"1 - key == 2", {0}},
        {"-x == 2", {3}},
        {"abs(id) == 3", {2}},
        {"2 + 3 * x == 11", {0}},
        {"sqrt(y) == 2", {0}},
        {"max(x, y, z) == 1", {2, 3}},
        {"5 > min(key, id) + 5", {0, 2}},
        {"y == -inf", {2}},
        {"`x` < 0 || rows.key == 7", {1, 3}},
        {"key % 0 == 1", {}},
        {"x - (y - (z - (key - (id - (flag - w))))) == 16", {0}}};
    for (const auto& [text, right] : cases) EXPECT_EQ(rows.passing(text), right) << text;
}

TEST_P(Filters, FunctionsOfSeveralFloatsLookAtEach) {
    const std::vector<Vec3> values{{3, 4, 12},         {NAN, 0, 0},       {0, NAN, 0},
                                   {0, 0, NAN},        {INFINITY, 0, 0},  {0, -INFINITY, 0},
                                   {0, NAN, INFINITY}, {0, 3e38F, -3e38F}};
    Specimen rows(values, "f32x3", memory());
    const std::vector<std::pair<const char*, Indices>> cases{{"isnan(*)", {1, 2, 3, 6}},
                                                             {"isinf(*)", {4, 5, 6}},
                                                             {"isfinite(*)", {0, 7}},
                                                             {"length(*) == 13", {0}},
                                                             {"length(*) > 4e38 && length(*) < inf", {7}},
                                                             {"length(5, z) == 13", {0}},
                                                             {"x == 3 || isnan(z) || isinf(y)", {0, 3, 5}},
                                                             {"isnan(y) && isfinite(z)", {2}},
                                                             {"isnan(y) && isinf(z)", {6}},
                                                             {"index > 3 && isnan(x, y - y)", {5, 6}},
                                                             {"length(x, y) < length(y, z) - x", {0, 7}}};
    for (const auto& [text, right] : cases) EXPECT_EQ(rows.passing(text), right) << text;
    EXPECT_EQ(compile_filter("isnan(*) || length(*) > 1", {rows.elements}).program.depth, 2);
    EXPECT_EQ(compile_filter("length(*) > 1", {rows.elements}).program.depth, 1);
}

TEST_P(Filters, CompareMixedTypesExactly) {
    struct Mixed {
        std::uint64_t u;
        std::int64_t i;
        double d;
    };
    constexpr std::int64_t large = std::int64_t{1} << 60;
    Specimen rows(std::vector<Mixed>{{large + 1, large, 0x1p60},
                                     {~0ULL, -1, 0x1p64},
                                     {large, large, 0x1p60},
                                     {0, -large - 1, -0x1p60},
                                     {0, 0, NAN}},
                  "u:u64,i:i64,d:f64", memory());
    const std::vector<std::pair<const char*, Indices>> cases{
        {"u == i", {2, 4}}, {"u > i", {0, 1, 3}}, {"u <= i", {2, 4}},    {"u == d", {2}},    {"u < d", {1}},
        {"d > i", {1, 3}},  {"i >= d", {0, 2}},   {"i != d", {1, 3, 4}}, {"u - i == 1", {0}}};
    for (const auto& [text, passing] : cases) EXPECT_EQ(rows.passing(text), passing) << text;
}

TEST_P(Filters, LengthsAndMeansOfHugeDoublesDoNotOverflow) {
    Specimen rows(
        std::vector<std::array<double, 2>>{{0x3p1000, 0x4p1000}, {3, 4}, {1.7e308, 0}, {1.7e308, NAN}},
        "a:f64,b:f64", memory());
    EXPECT_EQ(rows.passing("length(a, b) / a == 5 / 3"), (Indices{0, 1}));
    EXPECT_EQ(rows.passing("length(b, a) == 1.7e308"), (Indices{2}));
    EXPECT_EQ(rows.passing("isnan(length(a, b))"), (Indices{3}));
    EXPECT_NEAR(statistics_of(rows.runner, rows.elements).front().mean(), 0.85e308 + 0x3p998, 1e295);
}

// Such a comparison is compiled without its square root. Adding zero keeps the root.
TEST_P(Filters, ALengthComparesWithAConstantAsItsRootDoes) {
    std::minstd_rand random(1);
    std::uniform_real_distribution<float> component(-9, 9);
    std::vector<Vec3> values{{0, 0, 0}, {NAN, 0, 0}, {INFINITY, 0, 0}, {3, 4, 12}};
    while (values.size() < 40) values.push_back({component(random), component(random), component(random)});
    Specimen rows(values, "f32x3", memory());
    for (const Vec3& v : std::span(values).subspan(3)) {
        const double exact = std::sqrt((double{v.x} * v.x) + (double{v.y} * v.y) + (double{v.z} * v.z));
        for (const double limit : {std::nextafter(exact, 0), exact, std::nextafter(exact, 99), -exact, 0.0}) {
            for (const char* relation : {"<", "<=", ">", ">="}) {
                EXPECT_EQ(rows.passing(fmt::format("length(*) {} {}", relation, limit)),
                          rows.passing(fmt::format("length(*) + 0 {} {}", relation, limit)))
                    << relation << ' ' << limit;
            }
        }
    }
    EXPECT_EQ(rows.passing("length(*) <= 0"), Indices{0});
    EXPECT_EQ(rows.passing("length(*) >= 13 && 13 >= length(*)"), Indices{3});
}

TEST_P(Filters, AStarReachesEachOf1024Fields) {
    struct __attribute__((packed)) Pair {
        float narrow;
        double wide;
    };
    std::string pairs;
    for (int i = 0; i < 512; ++i) pairs += fmt::format("a{0}:f32,b{0}:f64,", i);
    // Row r has its one odd value in field r, and the last row has none.
    const auto rows_with = [&](double odd) {
        std::vector<std::array<Pair, 512>> values(1025);
        for (auto& row : values) row.fill({1, 1});
        for (std::size_t field = 0; field < 1024; ++field)
            values[field].at(field / 2) = field % 2 == 0 ? Pair{static_cast<float>(odd), 1} : Pair{1, odd};
        return Specimen(values, pairs.c_str(), memory());
    };
    EXPECT_EQ(rows_with(NAN).passing("isnan(*)").size(), 1024U);
    EXPECT_EQ(rows_with(INFINITY).passing("isfinite(*)"), Indices{1024});
    EXPECT_EQ(rows_with(3).passing("max(*) == 3").size(), 1024U);
    EXPECT_EQ(rows_with(3).passing("length(*) == 32"), Indices{1024});
}

TEST_P(Filters, AMistakeIsReportedAtItsColumn) {
    const Specimen rows = few();
    const std::vector<std::tuple<std::string, std::size_t, const char*>> cases{
        {"x > 1 && q < 2", 10, "no field 'q'; there are index, flag, x"},
        {"x = 1", 3, "=="},
        {"x >", 4, "missing"},
        {"(x > 1", 7, "a ) is missing"},
        {"x > 1)", 6, "operator"},
        {"0 < x < 1", 7, "do not chain"},
        {"x", 1, "condition is needed"},
        {"x > 1 && y", 10, "condition is needed"},
        {"x > 1,5", 6, "decimal point"},
        {"x == nan", 6, "isnan"},
        {"sin(x) > 0", 1, "no such function"},
        {"x & 1 == 0", 3, "integers"},
        {"x > 1e", 5, "no number"},
        {"abs(x, y) > 1", 1, "one argument"},
        {"x > $", 5, "no meaning"},
        {"`x > 1", 1, "never closed"},
        {"(x > 1) + 1 > 0", 9, "not conditions"},
        {"big == 0x10000000000000000", 8, "64 bits"},
        {std::string(100, '(') + "x", 41, "nested"},
        {std::string(2000, ' '), 1001, "at most 1000"}};
    for (const auto& [text, column, words] : cases) {
        const std::string& typed = text;
        EXPECT_REFUSED(compile_filter(typed, {rows.elements}), FilterError,
                       fmt::format("at column {}:", column))
            << text;
        EXPECT_REFUSED(compile_filter(typed, {rows.elements}), FilterError, words) << text;
    }
}

/// Builds a random formula of +, - and * over x, y, z and the constant 3. Returns its text, and its value for
/// each row.
std::pair<std::string, std::vector<double>> random_formula(std::mt19937& engine,
                                                           const std::vector<Vec3>& rows, int depth) {
    std::vector<double> values;
    if (depth == 0 || engine() % 4 == 0) {
        const std::size_t which = engine() % 4;
        for (const Vec3& row : rows) values.push_back(std::array{row.x, row.y, row.z, 3.0F}.at(which));
        return {std::string(1, std::string_view("xyz3")[which]), values};
    }
    const auto [left_text, left] = random_formula(engine, rows, depth - 1);
    const auto [right_text, right] = random_formula(engine, rows, depth - 1);
    const std::size_t which = engine() % 3;
    for (std::size_t i = 0; i < rows.size(); ++i)
        values.push_back(std::array{left[i] + right[i], left[i] - right[i], left[i] * right[i]}.at(which));
    return {fmt::format("({} {} {})", left_text, std::string_view("+-*")[which], right_text), values};
}

TEST_P(Filters, RandomFormulasAgreeWithPlainArithmetic) {
    std::mt19937 engine(5);
    std::normal_distribution<float> any;
    std::vector<Vec3> rows(9001);
    for (Vec3& row : rows) row = {any(engine), any(engine), any(engine)};
    Specimen specimen(rows, "f32x3", memory());
    for (int round = 0; round < 60; ++round) {
        const auto [left_text, left] = random_formula(engine, rows, 3);
        const auto [right_text, right] = random_formula(engine, rows, 2);
        Indices expected;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (left[i] > right[i]) expected.push_back(i);
        }
        const std::string text = fmt::format("{} > {}", left_text, right_text);
        ASSERT_TRUE(specimen.passing(text) == expected) << text;
    }
}

TEST_P(Filters, AnyTextIsEitherRunOrRefused) {
    constexpr std::array<std::string_view, 30> pieces{
        "x",  "key", "big", "half",   "(",       ")",    ",", "*",     "-",
        "+",  "/",   "%",   "&",      "|",       ">>",   "<", ">=",    "==",
        "&&", "||",  "!",   "isnan(", "length(", "abs(", "0", "1e400", "0x8000000000000000",
        " ",  "`",   "\xff"};
    Specimen rows = few();
    std::mt19937 engine(7);
    int ran = 0;
    for (unsigned round = 0; round < 4000 * fuzz_rounds(); ++round) {
        std::string text;
        for (std::size_t length = engine() % 6; length > 0; --length)
            text += pieces.at(engine() % pieces.size());
        try {
            ran += rows.passing(text + " > key").size() <= 4 ? 1 : 0;
        } catch (const FilterError& error) {
            ASSERT_LE(error.column(), text.size() + 7) << text;
        }
    }
    EXPECT_GT(ran, 100);
}

}  // namespace
}  // namespace mote::test
