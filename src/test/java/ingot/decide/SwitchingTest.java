package ingot.decide;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.decide.Action.Request;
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
}
