/** Makes a queue, in which each job starts once the one before has ended, however it ended. */
export function takingTurns(): <Result>(job: () => Promise<Result>) => Promise<Result> {
    let lastJob: Promise<unknown> = Promise.resolve();
    return (job) => {
        const done = lastJob.then(job, job);
        lastJob = done;
        return done;
    };
}
