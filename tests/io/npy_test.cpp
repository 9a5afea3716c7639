#include <algorithm>

#include <mote/io/npy.hpp>

#include "support/files.hpp"
#include "support/machine.hpp"

namespace mote::test {
namespace {

class Npy : public ::testing::Test {
protected:
    NpyArray read(const std::string& bytes) { return NpyArray(scratch_.write("a.npy", bytes)); }

    void expect_one_to_six(const std::string& bytes) {
        const NpyArray array = read(bytes);
        ASSERT_EQ(array.shape_text(), "(2, 3)");
        for (std::size_t i = 0; i < 6; ++i) EXPECT_EQ(array.at({i / 3, i % 3}), static_cast<double>(i + 1));
    }

    static std::vector<float> six() { return {1, 2, 3, 4, 5, 6}; }

private:
    Scratch scratch_;
};

TEST_F(Npy, EveryWayOfSavingGivesTheSameArray) {
    expect_one_to_six(npy_of("(2, 3)", six()));
    expect_one_to_six(npy_of("(2L, 3L)", std::vector<double>{1, 2, 3, 4, 5, 6}));
    expect_one_to_six(
        npy_bytes(R"({"shape":(2,3,),"fortran_order":False,"descr":"<f4"})", bytes_of(six()), 2));
    expect_one_to_six(npy_bytes("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3)}",
                                bytes_of(std::vector<float>{1, 4, 2, 5, 3, 6}), 3));
    std::string big_endian(bytes_of(std::vector<double>{6, 5, 4, 3, 2, 1}));
    std::ranges::reverse(big_endian);
    expect_one_to_six(npy_bytes("{'descr': '>f8', 'fortran_order': False, 'shape': (2, 3)}", big_endian));
}

TEST_F(Npy, EveryTruncationIsRefused) {
    const std::string whole = npy_of("(2, 3)", six());
    for (std::size_t size = 0; size < whole.size(); ++size)
        EXPECT_REFUSED(read(whole.substr(0, size)), InputError, "a.npy") << size;
}

TEST_F(Npy, FaultsAreNamed) {
    EXPECT_REFUSED(read(npy_of("(1000000000000, 3)", six())), InputError, "needs 12000000000000 bytes");
    EXPECT_REFUSED(read(npy_of("(1, 3)", six())), InputError, "the file has 24");
    EXPECT_REFUSED(read(npy_of("(9223372036854775807, 4)", six())), InputError, "overflows");
    EXPECT_REFUSED(read(npy_of("(-2, 3)", six())), InputError, "expected a dimension");
    EXPECT_REFUSED(read(npy_of("(2 3)", six())), InputError, "expected ',' or ')'");
    EXPECT_REFUSED(
        read(npy_bytes("{'descr': '<i4', 'fortran_order': False, 'shape': (6,)}", bytes_of(six()))),
        InputError, "astype");
    EXPECT_REFUSED(read(npy_bytes("{'descr': [('x', '<f4')], 'shape': (6,)}", bytes_of(six()))), InputError,
                   "named fields");
    EXPECT_REFUSED(read(npy_bytes("{'descr': '<f4', 'shape': (6,)}", bytes_of(six()))), InputError, "lacks");
    EXPECT_REFUSED(read("1,2,3\n4,5,6\n"), InputError, "not an .npy file");
    EXPECT_REFUSED(read("PK\3\4 and so on"), InputError, ".npz");
    EXPECT_REFUSED(NpyArray("no-such-file.npy"), InputError, "No such file");
    EXPECT_REFUSED(NpyArray("."), InputError, "directory");
}

TEST_F(Npy, ReadsThePublicSamples) {
    if (!std::filesystem::exists(sample(""))) GTEST_SKIP() << "the sample files are absent";
    EXPECT_EQ(NpyArray(sample("bcc_f64.npy")).shape_text(), "(250, 3)");
    EXPECT_EQ(NpyArray(sample("fortran_f32_2x3.npy")).at({1, 1}), 3);
    EXPECT_EQ(NpyArray(sample("big_endian_f64_2x3x4.npy")).at({1, 2, 3}), 23);
    EXPECT_EQ(NpyArray(sample("v2_header_1d.npy")).shape_text(), "(11,)");
}

}  // namespace
}  // namespace mote::test
