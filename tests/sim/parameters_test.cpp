#include "support/machine.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

TEST(Parameters, AreReadAsPeopleTypeThem) {
    const Parameters parameters =
        flow_with(1, {" RHO = +3.5e1 ", "Field=Aizawa", "recycle=False"}).parameters;
    EXPECT_EQ(parameters["rho"], 35);
    EXPECT_EQ(parameters.chosen("field"), "aizawa");
    EXPECT_EQ(parameters["recycle"], 0);
}

TEST(Parameters, MistakesListWhatIsValid) {
    EXPECT_REFUSED(flow_with(1, {"rho=1000"}), InputError, "the valid range is 2 to 60");
    EXPECT_REFUSED(flow_with(1, {"rho=nan"}), InputError, "the valid range");
    EXPECT_REFUSED(flow_with(1, {"rho=28,5"}), InputError, "decimal point");
    EXPECT_REFUSED(flow_with(1, {"rho"}), InputError, "KEY=VALUE");
    EXPECT_REFUSED(flow_with(1, {"roh=28"}), InputError, "sigma, rho, beta");
    EXPECT_REFUSED(flow_with(1, {"field={}"}), InputError,
                   "'{}': the choices are lorenz, aizawa, curl, grid");
}

}  // namespace
}  // namespace mote::test
