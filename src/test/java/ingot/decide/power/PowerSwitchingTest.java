package ingot.decide.power;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.Action.Stop;
import ingot.decide.HostContext;
import ingot.decide.harness.DecisionScene;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Target;
import ingot.status.report.BmcFault;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PowerSwitchingTest {
    @Test
    void theDeadlineDoesNotFallOnACommandToSwitchOnThatIsOnItsWay() {
        Instant late = DecisionScene.NOW.plusSeconds(170);
        HostContext overridden = new DecisionScene()
                .with(s -> s.bmc = s.bmc.accepted(Request.BOOT_NETWORK_ONCE, late))
                .turn();
        HostContext starting = new DecisionScene()
                .with(s -> s.bmc = overridden.bmc.sending(Request.POWER_ON))
                .turn();

        assertEquals(DecisionScene.NOW.plus(overridden.policy.timeouts().bmc()), PowerSwitching.deadline(overridden));
        assertEquals(late.plus(starting.policy.timeouts().bmc()), PowerSwitching.deadline(starting));
    }

    @Test
    void aRejectedShutdownAsksToCutThePowerHoweverLateItIsNoticed() {
        DecisionScene scene =
                new DecisionScene().installed().says("power: off").cleared().marked(Mark.SWITCHING);
        scene.since = DecisionScene.NOW.minusSeconds(3600);
        scene.bmc = scene.bmc
                .failed(Stop.SHUT_DOWN, new BmcFault(BmcFault.Kind.REJECTED, "No."), scene.since)
                .read(Power.ON, DecisionScene.NOW);
        scene.record.power = Power.ON;
        HostContext turn = scene.turn();

        PowerRules.keepDeclared(turn, scene.host(), Action.Simple.REST);

        assertEquals(Reason.POWER_NEVER_WENT_OFF, turn.draft.failure.reason());
        assertEquals(Target.Kind.FORCE_OFF, turn.draft.failure.held().get(0).kind());
    }
}
