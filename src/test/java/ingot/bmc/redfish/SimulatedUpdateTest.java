package ingot.bmc.redfish;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.FirmwareFile;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.fleet.FirmwareSpec.Part;
import ingot.simulator.BiosChip;
import ingot.simulator.Quirk;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.TestChassis;
import ingot.simulator.Vendor;
import ingot.simulator.flash.FirmwareImage;
import ingot.simulator.flash.FlashChips;
import ingot.simulator.flash.FlashChips.Counts;
import ingot.simulator.flash.FlashStep;
import ingot.simulator.redfish.RedfishBmc;
import ingot.status.host.FirmwareVersions;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.UpdateStatus;
import ingot.status.report.UpdateStatus.State;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests firmware updates against the simulated vendors. Most steps use a fresh driver, as after a crash. */
class SimulatedUpdateTest extends OnVertx {
    private static final String MODEL = TestChassis.HARDWARE.model();

    private final TestChassis chassis = new TestChassis();
    private final FlashChips chips = chassis.firmware();
    private volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private SimulatedBmc sim;
    private FirmwareFile file;
    private String baseline;

    @TempDir
    Path dir;

    private void prepare(Vendor vendor, Part part) throws IOException {
        prepare(vendor, part, new FirmwareImage(part, MODEL, "2.0").text());
    }

    private void prepare(Vendor vendor, Part part, String text) throws IOException {
        if (sim == null) sim = await(RedfishBmc.start(vertx, chassis, vendor, ADMIN, false, 0, () -> now));
        int port = await(vertx.createHttpServer()
                        .requestHandler(request -> request.response().end(text))
                        .listen(0, "127.0.0.1"))
                .actualPort();
        file = new FirmwareFile(
                Files.writeString(dir.resolve("file"), text), "a.bin", URI.create("http://127.0.0.1:" + port + "/a"));
        Bmc bmc = driver();
        UpdateStatus ready = await(bmc.updateReadiness(part, file));
        await(bmc.close());
        assertEquals(State.NONE, ready.state());
        baseline = ready.baseline();
    }

    private Bmc driver() {
        var timing = new RedfishTiming(PATIENT, PATIENT, Duration.ofMillis(1), () -> now);
        var spec = new BmcSpec(sim.address(), "bmc", new BmcSpec.Trust.SystemStore(), null, BmcTuning.NONE);
        return new Redfish(vertx, timing, () -> true).open(spec, ADMIN);
    }

    private UpdateStatus status(String task) {
        Bmc bmc = driver();
        UpdateStatus status = await(bmc.updateStatus(task, baseline));
        await(bmc.close());
        return status;
    }

    /** Checks the state both with the task's name and without it. */
    private void assertState(State expected, String task) {
        assertEquals(UpdateStatus.of(expected, task), status(task));
        assertEquals(expected, status(null).state());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_IPMI")
    void updatesTheBiosAndThenTheBmc(Vendor vendor) throws IOException {
        prepare(vendor, Part.BIOS);
        Bmc bmc = driver();
        assertEquals(
                new FirmwareVersions(BiosChip.VERSION, "1.00"),
                await(bmc.inventory()).firmware());
        CompletionStage<Void> writing = chips.holds().hold(FlashStep.WRITING);
        String task = await(bmc.flash(Part.BIOS, file)).task();
        await(writing);
        assertState(State.RUNNING, task);
        assertEquals(State.RUNNING, await(bmc.updateReadiness(Part.BMC, file)).state());
        assertEquals(Kind.BUSY, fault(bmc.flash(Part.BIOS, file)).kind());
        chips.holds().release(FlashStep.WRITING);
        await(chips.settled());
        assertState(State.WRITTEN, task);
        assertFalse(chips.claimed());

        CompletionStage<Void> applying = chips.holds().hold(FlashStep.APPLYING);
        chassis.setPower(true);
        await(applying);
        assertState(vendor == Vendor.IDRAC ? State.RUNNING : State.WRITTEN, task);
        assertEquals(BiosChip.VERSION, await(bmc.inventory()).firmware().bios());
        chips.holds().release(FlashStep.APPLYING);
        await(chips.settled());

        prepare(vendor, Part.BMC);
        task = await(bmc.flash(Part.BMC, file)).task();
        await(chips.settled());
        if (vendor == Vendor.LENOVO) {
            assertState(State.WRITTEN, task);
            assertEquals("1.00", await(bmc.inventory()).firmware().bmc());
            await(bmc.restartBmc());
            await(chips.settled());
        }
        assertState(vendor == Vendor.IDRAC ? State.WRITTEN : State.UNKNOWN, task);
        assertEquals(new FirmwareVersions("2.0", "2.0"), await(bmc.inventory()).firmware());
        assertEquals(new Counts(2, 1, 1, 0, 1), chips.counts());
        assertTrue(chassis.isOn());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_IPMI")
    void anUploadThatWasCutOffIsKnownNotToHaveArrived(Vendor vendor) throws IOException {
        chips.addFinishedTask();
        prepare(vendor, Part.BIOS);
        cutOffAnUpload();
        assertEquals(vendor == Vendor.LENOVO, chips.claimed());
        assertEquals(UpdateStatus.of(State.NONE, null), status(null));
        assertFalse(chips.claimed());
        assertEquals(new Counts(0, 0, 0, 0, 0), chips.counts());
    }

    @ParameterizedTest
    @EnumSource(names = {"ILO", "LENOVO", "SUPERMICRO"})
    void aBmcWithNoStartTimeAndNoEarlierTaskMayHaveForgottenAnUpload(Vendor vendor) throws IOException {
        prepare(vendor, Part.BIOS);
        cutOffAnUpload();
        assertEquals(State.UNKNOWN, status(null).state());
        assertFalse(chips.claimed());
    }

    private void cutOffAnUpload() {
        CompletionStage<Void> uploading = chips.holds().hold(FlashStep.UPLOADING);
        CompletionStage<UpdateStatus> flash = driver().flash(Part.BIOS, file);
        await(uploading);
        chips.holds().release(FlashStep.UPLOADING);
        assertEquals(Kind.SILENT, fault(flash).kind());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_IPMI")
    void findsTheTaskOfAnUploadThatGotNoReply(Vendor vendor) throws IOException {
        chips.addFinishedTask();
        prepare(vendor, Part.BIOS);
        CompletionStage<Void> unanswered = chips.holds().hold(FlashStep.UNANSWERED);
        CompletionStage<UpdateStatus> flash = driver().flash(Part.BIOS, file);
        await(unanswered);
        await(chips.settled());
        UpdateStatus found = status(null);
        assertEquals(State.WRITTEN, found.state());
        assertEquals(found, status(found.task()));
        chips.holds().release(FlashStep.UNANSWERED);
        await(flash);
        assertEquals(new Counts(1, 1, 0, 0, 0), chips.counts());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_IPMI")
    void aRestartThatLosesTheTaskNeverAsksForASecondUpload(Vendor vendor) throws IOException {
        chips.addFinishedTask();
        prepare(vendor, Part.BIOS);
        await(driver().flash(Part.BIOS, file));
        await(driver().restartBmc());
        await(chips.settled());
        assertEquals(
                vendor == Vendor.IDRAC ? State.WRITTEN : State.UNKNOWN,
                status(null).state());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*_IPMI")
    void aFileForAnotherModelFails(Vendor vendor) throws IOException {
        prepare(vendor, Part.BIOS, new FirmwareImage(Part.BIOS, "Another", "2.0").text());
        String task = await(driver().flash(Part.BIOS, file)).task();
        await(chips.settled());
        assertEquals(
                new UpdateStatus(
                        State.FAILED, task, "", "The BMC reports that the update failed (VerificationFailed)."),
                status(task));
        assertEquals(State.FAILED, status(null).state());
        assertFalse(chips.claimed());
        assertEquals(new Counts(1, 0, 0, 0, 0), chips.counts());
    }

    @Test
    void aRefusedPushFailsAndReleasesTheClaim() throws IOException {
        chips.add(Quirk.CHECKS_FILE_AT_UPLOAD);
        prepare(Vendor.LENOVO, Part.BIOS, "<html>");
        assertEquals(
                UpdateStatus.failed("The BMC refused the firmware with HTTP 400 (InvalidUpload)."),
                await(driver().flash(Part.BIOS, file)));
        assertFalse(chips.claimed());
    }

    @Test
    void aClaimIsRespectedUntilItIsPlainlyAbandoned() throws IOException {
        prepare(Vendor.LENOVO, Part.BIOS);
        chips.setClaimed(true);
        Bmc bmc = driver();
        assertEquals(State.RUNNING, await(bmc.updateReadiness(Part.BIOS, file)).state());
        now = now.plus(Duration.ofMinutes(30));
        assertEquals(State.NONE, await(bmc.updateReadiness(Part.BIOS, file)).state());
        assertEquals(State.RUNNING, await(bmc.flash(Part.BIOS, file)).state());
    }

    @Test
    void aTaskThatWaitsForTheBootIsWaiting() throws IOException {
        chips.add(Quirk.UPDATE_WAITS_FOR_BOOT);
        chips.add(Quirk.PULL_ONLY);
        prepare(Vendor.PLAIN, Part.BIOS);
        Bmc bmc = driver();
        String task = await(bmc.flash(Part.BIOS, file)).task();
        await(chips.settled());
        assertState(State.WAITING, task);
        CompletionStage<Void> applying = chips.holds().hold(FlashStep.APPLYING);
        await(bmc.setPower(PowerCommand.ON));
        await(applying);
        assertState(State.RUNNING, task);
        assertEquals(0, chips.counts().powerCommandsWhileFlashing());
        await(bmc.setPower(PowerCommand.OFF));
        assertEquals(1, chips.counts().powerCommandsWhileFlashing());
    }

    @Test
    void stagedFirmwareCanBeHeld() throws IOException {
        prepare(Vendor.PLAIN, Part.BIOS);
        CompletionStage<Void> staged = chips.holds().hold(FlashStep.STAGED);
        Bmc bmc = driver();
        await(bmc.flash(Part.BIOS, file));
        await(staged);
        assertEquals(Kind.BUSY, fault(bmc.setPower(PowerCommand.ON)).kind());
        chips.holds().release(FlashStep.STAGED);
        await(bmc.setPower(PowerCommand.ON));
        await(chips.settled());
        assertEquals("2.0", chips.biosVersion());
    }

    @ParameterizedTest
    @EnumSource(names = {"IDRAC", "SUPERMICRO"})
    void aRestartingBmcIsSilentAndThenBusy(Vendor vendor) throws IOException {
        prepare(vendor, Part.BMC);
        CompletionStage<Void> restarting = chips.holds().hold(FlashStep.RESTARTING);
        CompletionStage<Void> starting = chips.holds().hold(FlashStep.STARTING);
        CompletionStage<Void> writing = chips.holds().hold(FlashStep.WRITING);
        String task = await(driver().flash(Part.BMC, file)).task();
        await(writing);
        chips.holds().release(FlashStep.WRITING);
        await(restarting);
        Bmc bmc = driver();
        assertEquals(Kind.SILENT, fault(bmc.updateStatus(task, baseline)).kind());
        chips.holds().release(FlashStep.RESTARTING);
        await(starting);
        assertEquals(Kind.BUSY, fault(bmc.inventory()).kind());
        chips.holds().release(FlashStep.STARTING);
        await(chips.settled());
        now = now.plus(PATIENT);
        assertEquals("2.0", await(bmc.inventory()).firmware().bmc());
    }
}
