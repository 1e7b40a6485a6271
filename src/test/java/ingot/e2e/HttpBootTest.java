package ingot.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.simulator.Vendor;
import ingot.status.Phase;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Checks that hosts are installed by UEFI HTTP boot. */
class HttpBootTest extends Site {
    @Scenario
    void theLoadersUrlComesFromTheBmcOrWhereThatTakesNoneFromDhcp() throws IOException {
        build(RackPlan.of(2).withProtocols(Protocol.REDFISH_HTTP).withVendors(Vendor.PLAIN, Vendor.ILO));
        Map<SimulatedHost, String> consoles = new ConcurrentHashMap<>();
        Map<String, String> documents = new HashMap<>();
        for (SimulatedHost host : hosts()) {
            host.machine().attachConsole(bytes -> consoles.merge(host, new String(bytes, UTF_8), String::concat));
            documents.put(host.path(), host.yaml().replace("redfish+http:", "redfish-uefihttp+http:"));
        }
        pushRack();
        push(documents);
        start();

        awaitPhase(Phase.READY, hosts());

        assertInstalled(1, hosts());
        assertContains(consoles.get(host(1)), "HTTP boot", "the URL that the BMC gave");
        assertContains(consoles.get(host(2)), "HTTP boot", "the URL that DHCP gave");
    }
}
