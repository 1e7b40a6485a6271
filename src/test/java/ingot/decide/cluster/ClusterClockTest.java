package ingot.decide.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.decide.harness.SampleCluster;
import ingot.status.Condition;
import ingot.status.cluster.ClusterChange;
import ingot.status.host.Membership;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Tests a daemon whose clock was six hours slow when it started, and has been corrected since. The cluster knows the
 * true time.
 */
class ClusterClockTest {
    private final SampleCluster prod = new SampleCluster();

    @BeforeEach
    void correctTheClock() {
        prod.wallClock = prod.wallClock.plus(Duration.ofHours(6));
    }

    private List<Instant> tokensPut() {
        return prod.decide().tasks().values().stream()
                .map(ClusterTask::change)
                .filter(ClusterChange.PutToken.class::isInstance)
                .map(change -> ((ClusterChange.PutToken) change).expires())
                .toList();
    }

    @Test
    void aNewTokenHasNotExpiredAlready() {
        prod.step = Membership.Step.JOINING;
        assertEquals(List.of(prod.wallClock.plus(Duration.ofMinutes(30))), tokensPut());
    }

    @Test
    void aTokenThatHasExpiredIsExtended() {
        prod.step = Membership.Step.JOINING;
        prod.tokens = Map.of(ClusterHost.tokenId(SampleCluster.RUN), prod.wallClock.minusSeconds(1));
        assertEquals(1, tokensPut().size());
    }

    @Test
    void aCertificateThatHasExpiredIsCalledSo() {
        Instant expires = prod.wallClock.minusSeconds(1);
        prod.certificates = Map.of("the API server's", expires);
        prod.decide();
        assertEquals(
                List.of("Of the cluster's certificates, the API server's expired at " + expires + "."),
                prod.record.conditions().stream()
                        .filter(condition -> condition.type().equals(Condition.CERTIFICATES_CURRENT))
                        .map(Condition::message)
                        .toList());
    }
}
