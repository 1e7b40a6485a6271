package ingot.decide.cluster;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.harness.SampleCluster;
import ingot.status.cluster.ClusterChange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests when a cluster's components are applied. */
class ComponentsTest {
    private final SampleCluster cluster = new SampleCluster();

    private boolean applies() {
        return cluster.decide().tasks().values().stream()
                .map(ClusterTask::change)
                .anyMatch(ClusterChange.Apply.class::isInstance);
    }

    @BeforeEach
    void applyTheFirst() {
        assertTrue(applies());
        cluster.applied = "first";
        assertFalse(applies());
    }

    @Test
    void notAgainAfterARestart() {
        cluster.applied = null;
        assertFalse(applies());
    }

    @Test
    void againWhenAChangeThatFailedHalfwayIsReverted() {
        cluster.components = "second";
        assertTrue(applies());
        cluster.applied = null;
        cluster.components = "first";
        assertTrue(applies());
    }

    @Test
    void againWhenAnEarlierChangeEndsLast() {
        cluster.applied = "second";
        assertTrue(applies());
    }
}
