// Timers of half a minute or more go off only when a test calls ringAlarms(), which counts them.
{
    const alarms = new Map();
    const [set, clear] = [setTimeout, clearTimeout];

    window.setTimeout = (task, delay) => {
        if (!(delay >= 30000)) return set(task, delay);
        const id = set(() => {});
        alarms.set(id, task);
        return id;
    };

    window.clearTimeout = (id) => alarms.delete(id) || clear(id);

    window.ringAlarms = () => {
        const tasks = [...alarms.values()];
        alarms.clear();
        for (const task of tasks) task();
        return tasks.length;
    };
}
