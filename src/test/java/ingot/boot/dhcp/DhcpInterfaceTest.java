package ingot.boot.dhcp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Checks which of an interface's addresses DHCP answers from. */
class DhcpInterfaceTest {
    @Test
    void anAddressThatMayMoveToAnotherNodeIsTheLastResort() {
        var boot = new DhcpInterface("192.0.2.9", 24);
        var otherService = new DhcpInterface("192.0.2.200", 32);
        var node = new DhcpInterface("192.0.2.21", 24);

        assertEquals(node, DhcpInterface.mostStable(List.of(boot, otherService, node), boot.address()));
        assertEquals(boot, DhcpInterface.mostStable(List.of(boot), boot.address()));
    }
}
