package ingot.sim.ipmi;

import ingot.sim.BiosChip;
import ingot.sim.Chassis;
import ingot.sim.Fault;
import ingot.status.Hardware;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A machine that does only what it is told. Its console echoes. */
public final class TestChassis implements Chassis {
    public static final Hardware HARDWARE = new Hardware(
            "Example Systems",
            "Rack Server 1000 with a long name",
            "SN-0042",
            "00112233-4455-4677-8899-aabbccddeeff",
            null,
            null,
            List.of(),
            List.of());

    public final Set<Fault> faults = ConcurrentHashMap.newKeySet();
    public volatile BooleanSupplier loss = () -> false;
    private final List<Consumer<byte[]>> consoles = new CopyOnWriteArrayList<>();
    private final BiosChip bios = new BiosChip();
    private volatile boolean on;
    private volatile BootOverride override;

    public boolean hasConsole() {
        return !consoles.isEmpty();
    }

    @Override
    public Hardware hardware() {
        return HARDWARE;
    }

    @Override
    public boolean has(Fault fault) {
        return faults.contains(fault);
    }

    @Override
    public boolean loses() {
        return loss.getAsBoolean();
    }

    @Override
    public boolean isOn() {
        return on;
    }

    @Override
    public void setPower(boolean on) {
        this.on = on;
    }

    @Override
    public BootOverride bootOverride() {
        return override;
    }

    @Override
    public void setBootOverride(BootOverride override) {
        this.override = override;
    }

    @Override
    public Runnable attachConsole(Consumer<byte[]> output) {
        consoles.add(output);
        return () -> consoles.remove(output);
    }

    @Override
    public void type(byte[] input) {
        consoles.forEach(console -> console.accept(input));
    }

    @Override
    public BiosChip bios() {
        return bios;
    }
}
