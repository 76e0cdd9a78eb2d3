mod logs;
mod recordings;
