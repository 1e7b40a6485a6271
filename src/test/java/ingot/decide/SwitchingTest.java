package ingot.decide;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.decide.Action.Request;
import ingot.decide.Action.Stop;
import ingot.status.BmcFault;
import ingot.status.HostRecord.Mark;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Target;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class SwitchingTest {
    @Test
    void theDeadlineDoesNotFallOnACommandToSwitchOnThatIsOnItsWay() {
        Instant late = Scene.NOW.plusSeconds(170);
        Turn overridden = new Scene()
                .with(s -> s.bmc = s.bmc.accepted(Request.BOOT_NETWORK_ONCE, late))
                .turn();
        Turn starting = new Scene()
                .with(s -> s.bmc = overridden.bmc.sending(Request.POWER_ON))
                .turn();

        assertEquals(Scene.NOW.plus(overridden.policy.timeouts().bmc()), Switching.deadline(overridden));
        assertEquals(late.plus(starting.policy.timeouts().bmc()), Switching.deadline(starting));
    }

    @Test
    void aRejectedShutdownAsksToCutThePowerHoweverLateItIsNoticed() {
        Scene scene = new Scene().installed().says("power: off").cleared().marked(Mark.SWITCHING);
        scene.since = Scene.NOW.minusSeconds(3600);
        scene.bmc = scene.bmc
                .failed(Stop.SHUT_DOWN, new BmcFault(BmcFault.Kind.REJECTED, "No."), scene.since)
                .read(Power.ON, Scene.NOW);
        scene.record.power = Power.ON;
        Turn turn = scene.turn();

        PowerRules.keep(turn, scene.host(), Action.Simple.REST);

        assertEquals(Reason.POWER_NEVER_WENT_OFF, turn.r.failure.reason());
        assertEquals(Target.Kind.FORCE_OFF, turn.r.failure.held().get(0).kind());
    }
}
