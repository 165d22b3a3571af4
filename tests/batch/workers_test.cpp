// The processes of `glint batch`: faults that must cost one job, signals and ranks.
#include <csignal>
#include <fstream>

#include "batch_fixture.h"

namespace glint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kEndless = R"(, "spp": 1e9, "checkpoint": "state", "checkpoint-every": 0.001)";

pid_t worker_of(const Process& process) {
    pid_t child = 0;
    std::ifstream(fmt::format("/proc/{0}/task/{0}/children", process.id())) >> child;
    return child;
}

TEST_F(Batch, ABadFileAndATimeOutEachCostOneJob) {
    folder_.write("broken.obj", "v 0 0 0\nf 1 2 3\n");
    write_jobs({R"("scene": "broken.obj")", "", R"(, "spp": 1e9, "timeout": 0.2)", ""});
    const Outcome outcome = run(batch());
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(column(outcome.out), ElementsAre("failed", "ok", "timeout", "ok"));
    EXPECT_THAT(outcome.err, HasSubstr("broken.obj:2"));
    EXPECT_TRUE(contents("1.pfm") == contents("3.pfm"));
}

TEST_F(Batch, ACudaErrorCostsOneJob) {
    write_jobs({"", "", ""});
    for (const char* failure : {"kernel:2:700", "cudaMalloc:1:2"}) {
        remove(folder_ / "once");
        const Outcome outcome =
            run(emulated(fmt::format("GLINT_EMULATED_FAIL={} GLINT_EMULATED_FAIL_ONCE=once", failure),
                         arguments("--device cuda --size 4x4 --force")));
        EXPECT_THAT(column(outcome.out), ElementsAre("failed", "ok", "ok")) << outcome.err;
    }
    EXPECT_EQ(run(emulated("GLINT_EMULATED_DRIVER=0", arguments("--device cuda"))).status, 3);
}

TEST_F(Batch, AJobIsBlamedOnlyForACrashThatItHasAlone) {
    write_jobs({kEndless, ""});
    Process process(folder_.path(), batch());
    wait_until([&] { return exists("state"); });
    pid_t worker = 0;
    for (int crash = 0; crash < 2; ++crash) {
        const pid_t dead = worker;
        wait_until([&] { return (worker = worker_of(process)) != 0 && worker != dead; });
        EXPECT_EQ(contents("jobs.results.jsonl"), "");
        kill(worker, SIGKILL);
    }
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(column(outcome.out), ElementsAre("crashed", "ok"));
}

TEST_F(Batch, ASignalSavesTheJobInProgressAndStartsNoOther) {
    write_jobs({"", kEndless, ""});
    Process process(folder_.path(), batch());
    wait_until([&] { return exists("state"); });
    EXPECT_THAT(run(batch()).err, HasSubstr("another batch"));
    process.signal(SIGTERM);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 143);
    EXPECT_THAT(column(outcome.out), ElementsAre("ok", "interrupted"));
    EXPECT_TRUE(exists("1.pfm"));
    EXPECT_FALSE(exists("2.pfm"));
}

TEST_F(Batch, RanksTakeJobsAsTheyHaveRoom) {
    if (mpirun(1).empty()) GTEST_SKIP() << "built without MPI";
    std::vector<std::string> jobs{R"(, "spp": 1e9, "time": 100)", R"("scene": "absent.obj")", "", "", "", "", "", ""};
    write_jobs(jobs);
    // The first rank holds the long job and the one that it loads ahead, so the second must take all the others.
    Process process(folder_.path(), mpirun(2) + batch("--mpi --threads 1"));
    wait_until(
        [&] { return exists("jobs.results.jsonl") && std::ranges::count(contents("jobs.results.jsonl"), '\n') == 6; });
    EXPECT_THAT(column(contents("jobs.results.jsonl"), "rank"), testing::Each("1"));
    process.signal(SIGTERM);
    process.wait();

    jobs[0] = jobs[1] = "";
    write_jobs(jobs);
    const Outcome rerun = run(mpirun(2) + batch("--mpi --threads 1"));
    EXPECT_EQ(rerun.status, 0) << rerun.err;
    EXPECT_EQ(std::ranges::count(column(rerun.out), "ok"), 3);
    EXPECT_TRUE(contents("2.pfm") == contents("7.pfm"));
}

}  // namespace
}  // namespace glint::test
