package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.POST_RESET;
import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.status.Power;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the Redfish driver reads and sets power, and follows a reset's task. */
class PowerSwitchTest extends OnFake {
    private static final String TASK = ROOT + "/TaskMonitors/1";
    private static final Answer ACCEPTED = Answer.of(202).with("Location", TASK);

    private List<String> resets() {
        return fake.heard(POST_RESET).stream()
                .map(request -> request.body().getString("ResetType"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "On, ON",
        "Off, OFF",
        "PoweringOn, UNKNOWN",
        "PoweringOff, UNKNOWN",
        "Reset, UNKNOWN",
        "Paused, UNKNOWN",
        "Unknown, UNKNOWN",
        ", UNKNOWN"
    })
    void onlyOffIsOff(@Nullable String state, Power expected) {
        fake.tree.get(SYSTEM).put("PowerState", state);
        assertEquals(expected, await(bmc.power()));
    }

    @Test
    void changesOnlyWhatDiffers() {
        Stream.of(
                        PowerCommand.OFF,
                        PowerCommand.ON,
                        PowerCommand.ON,
                        PowerCommand.SHUTDOWN,
                        PowerCommand.ON,
                        PowerCommand.OFF)
                .forEach(command -> await(bmc.setPower(command)));
        assertEquals(List.of("On", "GracefulShutdown", "On", "ForceOff"), resets());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'ResetType@Redfish.AllowableValues': ['ForceOn', 'Off']", "'@Redfish.ActionInfo': '/info'"})
    void usesAnEquivalentResetTypeWhereOnlyThatIsListed(String listing) {
        fake.put(SYSTEM, "{'Actions': {'#ComputerSystem.Reset': {" + listing + "}}}");
        fake.put("/info", "{'Parameters': [{'Name': 'ResetType', 'AllowableValues': ['ForceOn', 'Off']}]}");
        await(bmc.setPower(PowerCommand.ON));
        await(bmc.setPower(PowerCommand.SHUTDOWN));
        assertEquals(List.of("ForceOn", "Off"), resets());
    }

    @Test
    void saysWhenThereIsNoResetAction() {
        fake.tree.get(SYSTEM).remove("Actions");
        assertEquals(rejected("The system offers no action to set its power."), fault(bmc.setPower(PowerCommand.ON)));
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 409})
    void anErrorIsASuccessIfTheStateIsReached(int status) {
        fake.on(POST_RESET, request -> {
            fake.usual(request);
            return Answer.of(status);
        });
        await(bmc.setPower(PowerCommand.ON));
        assertEquals(List.of("On"), resets());
    }

    @Test
    void aConflictWhileStillOffIsBusy() {
        fake.next(POST_RESET, Answer.error(409, "Base.1.12.ActionParameterValueConflict"));
        assertEquals(
                new BmcFault(
                        Kind.BUSY,
                        "The BMC answered HTTP 409 (ActionParameterValueConflict) to a request to set the power to On."),
                fault(bmc.setPower(PowerCommand.ON)));
        await(bmc.setPower(PowerCommand.ON));
        assertEquals(Power.ON, await(bmc.power()));
    }

    @Test
    void aLostCommandIsSettledByReadingAndNeverSentBlindly() {
        fake.next(POST_RESET, Answer.DROP_REQUEST, Answer.DROP_REPLY);
        assertEquals(Kind.SILENT, fault(bmc.setPower(PowerCommand.ON)).kind());
        await(bmc.setPower(PowerCommand.ON));
        assertEquals(List.of("On", "On"), resets());
    }

    @Test
    void followsATaskThatIsNotListedAtFirst() {
        fake.next(POST_RESET, ACCEPTED);
        fake.next(
                "GET " + TASK,
                Answer.of(404),
                Answer.of(202),
                Answer.of(200, "{'TaskState': 'Running'}"),
                Answer.of(200, "{'TaskState': 'Completed'}"));
        await(bmc.setPower(PowerCommand.ON));
        assertEquals(4, fake.heard("GET " + TASK).size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "Thu, 01 Jan 2026 00:00:00 GMT"})
    void followsATaskWhoseRetryAfterIsSecondsOrADate(String retryAfter) {
        fake.next(POST_RESET, ACCEPTED.with("Retry-After", retryAfter));
        fake.put(TASK, "{'TaskState': 'Completed'}");
        await(bmc.setPower(PowerCommand.ON));
        assertEquals(1, fake.heard("GET " + TASK).size());
    }

    @Test
    void aLongRetryAfterDoesNotOutlastTheCall() {
        fake.on(POST_RESET, request -> {
            now = now.plus(Duration.ofMinutes(5));
            return ACCEPTED.with("Retry-After", "86400");
        });
        assertEquals(Kind.SILENT, fault(bmc.setPower(PowerCommand.ON)).kind());
        assertEquals(List.of(), fake.heard("GET " + TASK));
    }

    @Test
    void reportsAFailedTask() {
        fake.next(POST_RESET, ACCEPTED);
        fake.put(TASK, "{'TaskState': 'Exception', 'Messages': [{'MessageId': 'IDRAC.2.8.SYS051'}]}");
        assertEquals(
                rejected("The BMC's task to set the power to On failed (SYS051)."),
                fault(bmc.setPower(PowerCommand.ON)));
    }

    @Test
    void aVanishedTaskIsJudgedByThePowerState() {
        fake.next(POST_RESET, ACCEPTED);
        assertEquals(Kind.SILENT, fault(bmc.setPower(PowerCommand.ON)).kind());
        fake.on(POST_RESET, request -> {
            fake.usual(request);
            return ACCEPTED;
        });
        await(bmc.setPower(PowerCommand.ON));
    }

    @Test
    void anEndlessTaskEndsWithTheCall() {
        fake.next(POST_RESET, ACCEPTED);
        fake.on("GET " + TASK, request -> {
            now = now.plus(Duration.ofMinutes(1));
            return Answer.of(202);
        });
        assertEquals(Kind.SILENT, fault(bmc.setPower(PowerCommand.ON)).kind());
    }

    @Test
    void followsATaskAtItsOwnAddressWhateverNameTheBmcGivesItself() {
        fake.next(POST_RESET, Answer.of(202).with("Location", "https://bmc.invalid" + TASK));
        fake.put(TASK, "{'TaskState': 'Killed'}");
        assertEquals(rejected("The BMC's task to set the power to On failed."), fault(bmc.setPower(PowerCommand.ON)));
    }

    @Test
    void aCommandThatOutlastsItsTimeoutMayStillHaveWorked() {
        fake.on(POST_RESET, request -> {
            fake.usual(request);
            return Answer.HANG;
        });
        await(driver(SYSTEM, Duration.ofSeconds(1)).setPower(PowerCommand.ON));
        assertEquals(List.of("On"), resets());
    }
}
