//! Which job runs next. Nothing here reads a clock, a file or a skill.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

/// How long the rivals wait after an edit, to leave the cores to the edited file.
const RIVALS_AFTER: Duration = Duration::from_millis(20);
/// The pause in typing after which a slow model embeds the new text.
const WARM_AFTER: Duration = Duration::from_millis(120);
/// The pause in typing after which the whole library is rebuilt.
const REBUILD_AFTER: Duration = Duration::from_millis(500);
/// How long the disk must be still, so that a checkout is one scan, and the longest wait for that.
const DISK_QUIET: Duration = Duration::from_millis(150);
const DISK_PATIENCE: Duration = Duration::from_secs(3);

/// The kinds of job, most urgent first.
///
/// `Diagnose` has a lane to itself. The others share the background lane, one at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    /// Finds the diagnostics of one open document.
    Diagnose,
    /// Rescores the rivals of the edited skills.
    Rivals,
    /// Has a slow model embed what the open documents need.
    Warm,
    /// Builds the library afresh, as `check` does.
    Rebuild,
    /// Watches the folders that the last scan read.
    Watch,
    /// Reads the config and the workspace, if a change on disk matters.
    Scan,
    /// Scans unasked, where the disk can't be watched.
    Poll,
    /// Has a slow model embed the next few skills.
    Embed,
    /// Finds the diagnostics of the next few skills.
    Rescore,
}

impl Job {
    pub fn is_background(self) -> bool {
        self != Self::Diagnose
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Next {
    Start(Job),
    WaitUntil(Instant),
    WaitForEvent,
}

/// The jobs that are booked, each with its time, and those that are running.
#[derive(Default)]
pub struct Schedule {
    booked: BTreeMap<Job, Instant>,
    running: BTreeSet<Job>,
    /// When the disk began to change, while a scan waits for it to be still.
    disk_busy_since: Option<Instant>,
}

impl Schedule {
    pub fn next(&self, now: Instant) -> Next {
        let mut next_time = None;
        for (&job, &time) in &self.booked {
            if !self.can_start(job) {
                continue;
            }
            if time <= now {
                return Next::Start(job);
            }
            next_time = Some(time.min(next_time.unwrap_or(time)));
        }
        next_time.map_or(Next::WaitForEvent, Next::WaitUntil)
    }

    fn can_start(&self, job: Job) -> bool {
        let lane_is_busy =
            self.running.iter().any(|other| other.is_background() == job.is_background());
        // A pass over the library pauses while that library is about to be replaced.
        let is_paused =
            matches!(job, Job::Embed | Job::Rescore) && self.booked.contains_key(&Job::Rebuild);
        !lane_is_busy && !is_paused
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty() && self.booked.keys().all(|job| *job == Job::Poll)
    }

    /// Books a job for `time`, unless it is booked sooner.
    pub fn book(&mut self, job: Job, time: Instant) {
        let booked = self.booked.entry(job).or_insert(time);
        *booked = time.min(*booked);
        if job == Job::Scan {
            self.disk_busy_since = None;
        }
    }

    pub fn unbook(&mut self, job: Job) {
        self.booked.remove(&job);
    }

    /// Moves a job to `time`, unless it is due already.
    fn postpone(&mut self, job: Job, now: Instant, time: Instant) {
        if self.booked.get(&job).is_none_or(|booked| *booked > now) {
            self.booked.insert(job, time);
        }
    }

    /// An edit has changed what other skills are judged against.
    pub fn description_edited(&mut self, now: Instant) {
        self.book(Job::Rivals, now + RIVALS_AFTER);
        self.postpone(Job::Rebuild, now, now + REBUILD_AFTER);
    }

    /// An edit may have brought text that a slow model hasn't seen.
    pub fn text_to_embed(&mut self, now: Instant) {
        self.postpone(Job::Warm, now, now + WARM_AFTER);
    }

    pub fn disk_changed(&mut self, now: Instant) {
        let since = *self.disk_busy_since.get_or_insert(now);
        self.postpone(Job::Scan, now, (now + DISK_QUIET).min(since + DISK_PATIENCE));
    }

    pub fn started(&mut self, job: Job) {
        self.booked.remove(&job);
        self.running.insert(job);
        if job == Job::Scan {
            self.disk_busy_since = None;
        }
    }

    pub fn finished(&mut self, job: Job) {
        self.running.remove(&job);
    }
}

/// A pass over every skill, a few at a time. Begun again, it goes on from where it stopped and
/// wraps round, so that steady editing can't keep the last skills waiting.
#[derive(Default)]
pub struct Pass {
    skills: usize,
    position: usize,
    done: usize,
}

impl Pass {
    pub fn begin(&mut self, skills: usize) {
        self.skills = skills;
        self.position = self.position.checked_rem(skills).unwrap_or(0);
        self.done = 0;
    }

    /// The next skills' ids, at most `limit` of them.
    pub fn next(&self, limit: usize) -> Vec<usize> {
        let count = limit.min(self.skills - self.done);
        (0..count).map(|step| (self.position + step) % self.skills).collect()
    }

    pub fn advance(&mut self, count: usize) {
        self.position = (self.position + count).checked_rem(self.skills).unwrap_or(0);
        self.done += count;
    }

    /// How many skills are done, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.skills)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn booked(jobs: &[Job]) -> (Schedule, Instant) {
        let now = Instant::now();
        let mut schedule = Schedule::default();
        for &job in jobs {
            schedule.book(job, now);
        }
        (schedule, now)
    }

    #[test]
    fn an_edit_never_waits_for_the_background_which_runs_one_job_at_a_time() {
        let (mut schedule, now) = booked(&[Job::Rescore, Job::Scan]);
        assert_eq!(schedule.next(now), Next::Start(Job::Scan));
        schedule.started(Job::Scan);
        assert_eq!(schedule.next(now), Next::WaitForEvent);
        schedule.book(Job::Diagnose, now);
        assert_eq!(schedule.next(now), Next::Start(Job::Diagnose));
        schedule.started(Job::Diagnose);
        schedule.finished(Job::Scan);
        assert_eq!(schedule.next(now), Next::Start(Job::Rescore));
    }

    #[test]
    fn typing_updates_rivals_after_each_key_and_pauses_the_rescore_until_one_rebuild() {
        let (mut schedule, start) = booked(&[Job::Rescore]);
        for keystroke in 0..10 {
            let now = start + REBUILD_AFTER / 2 * keystroke;
            schedule.description_edited(now);
            assert_eq!(schedule.next(now + RIVALS_AFTER), Next::Start(Job::Rivals));
            schedule.started(Job::Rivals);
            schedule.finished(Job::Rivals);
            assert_eq!(schedule.next(now), Next::WaitUntil(now + REBUILD_AFTER));
        }
    }

    #[test]
    fn typing_does_not_put_off_a_rebuild_that_is_due() {
        let (mut schedule, now) = booked(&[Job::Rebuild]);
        schedule.description_edited(now);
        schedule.unbook(Job::Rivals);
        assert_eq!(schedule.next(now), Next::Start(Job::Rebuild));
    }

    #[test]
    fn a_scan_waits_for_the_disk_to_be_still_but_not_for_ever() {
        let (mut schedule, start) = booked(&[]);
        let mut now = start;
        while schedule.next(now) != Next::Start(Job::Scan) {
            assert!(now < start + DISK_PATIENCE);
            schedule.disk_changed(now);
            now += DISK_QUIET / 2;
        }
        assert_eq!(now, start + DISK_PATIENCE);
    }

    #[test]
    fn only_a_poll_can_be_booked_at_rest() {
        let (mut schedule, _) = booked(&[Job::Poll]);
        assert!(schedule.is_idle());
        schedule.started(Job::Poll);
        assert!(!schedule.is_idle());
        assert!(!booked(&[Job::Warm]).0.is_idle());
    }

    #[test]
    fn a_pass_resumes_where_it_stopped() {
        let mut pass = Pass::default();
        pass.begin(5);
        assert_eq!(pass.next(3), [0, 1, 2]);
        pass.advance(3);
        pass.begin(5);
        assert_eq!(pass.next(9), [3, 4, 0, 1, 2]);
        pass.begin(2);
        assert_eq!(pass.next(9), [1, 0]);
        pass.begin(0);
        assert_eq!(pass.next(9), [0; 0]);
    }
}
