package ingot.cli.repo;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan.Certainty;
import ingot.decide.plan.Plan.Step;
import ingot.decide.plan.Plan.Verb;
import ingot.status.file.StatusYaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanReportTest {
    private static final PlanReport REPORT = new PlanReport(
            true,
            List.of(
                    new Step("n1", Verb.FLASH, Certainty.WILL, true, null, "BIOS."),
                    new Step("n1", Verb.FLASH, Certainty.MAY, false, null, "BMC."),
                    new Step("n2", Verb.RESCUE, Certainty.WILL, false, null, "Asked."),
                    new Step("n3", Verb.REBOOT, Certainty.MAY, false, null, "Raised.")),
            0,
            2,
            null,
            false,
            List.of(),
            List.of());

    @Test
    void theSummaryCountsAHostWithTwoFlashesOnce() {
        assertEquals("""
                ACTION             HOST  DISK  WHY
                will flash (held)  n1    -     BIOS.
                may flash          n1    -     BMC.
                will rescue        n2    -     Asked.
                may reboot         n3    -     Raised.

                Plan: 1 to flash, 1 to rescue, 1 to reboot; 2 hosts unchanged.""", String.join("\n", REPORT.text()));
    }

    @Test
    void aPullRequestIsWarnedOfAFlash() {
        assertTrue(REPORT.markdown().contains("**This can flash firmware on 1 host.**"));
    }

    @Test
    void jsonNamesTheActions() {
        assertEquals(
                List.of("flash", "flash", "rescue", "reboot"),
                StatusYaml.JSON.valueToTree(REPORT).findValuesAsText("action"));
    }
}
