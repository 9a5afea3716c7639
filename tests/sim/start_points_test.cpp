#include <limits>

#include <mote/sim/flow/start_points.hpp>

#include "support/bytes.hpp"
#include "support/machine.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

flow::StartPoints points_in(const std::string& shape, const std::vector<double>& numbers) {
    return flow::read_start_points(read_table(Scratch().write("points.npy", npy_of(shape, numbers))));
}

TEST(StartPoints, KeepTheirCoordinatesWithThreeColumnsOrFour) {
    const std::vector<Vec4> expected{{1, 2, 3, 0}, {-4, 5, 60, 0}};
    EXPECT_TRUE(same_bytes(points_in("(2, 3)", {1, 2, 3, -4, 5, 60}).points, expected));
    EXPECT_TRUE(same_bytes(points_in("(2, 4)", {1, 2, 3, 9, -4, 5, 60, 9}).points, expected));
    EXPECT_EQ(points_in("(1, 3)", {1, 2, 3}).remark, "");
}

TEST(StartPoints, FarAwayAreCentredInDoublePrecisionAndSaySo) {
    const auto start = points_in("(2, 3)", {665171.001, 5648298, 228, 665171.003, 5648298, 228});
    EXPECT_NEAR(start.points[0].x, -0.001, 1e-7);
    EXPECT_NEAR(start.points[1].x, 0.001, 1e-7);
    EXPECT_EQ(start.points[1].z, 25);
    EXPECT_NE(start.remark.find("(665171.002, 5648298, 228)"), std::string::npos) << start.remark;
}

TEST(StartPoints, OtherArraysAreRefusedWithTheCause) {
    EXPECT_REFUSED(points_in("(3, 2)", {1, 2, 3, 4, 5, 6}), InputError, "transpose");
    EXPECT_REFUSED(points_in("(3,)", {1, 2, 3}), InputError, "its shape is (3,)");
    EXPECT_REFUSED(points_in("(0, 3)", {}), InputError, "no rows");
    EXPECT_REFUSED(points_in("(2, 3)", {1, 2, 3, 4, std::numeric_limits<double>::infinity(), 6}), InputError,
                   "row 1, column 1 is inf");
}

}  // namespace
}  // namespace mote::test
