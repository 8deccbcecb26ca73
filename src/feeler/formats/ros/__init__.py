"""ROS 1 and ROS 2 bags: their three containers, the messages in them, and TF."""
